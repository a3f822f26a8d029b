file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(cs_ui STATIC ${sources})
set_target_properties(cs_ui PROPERTIES AUTOMOC ON)
target_include_directories(cs_ui PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(cs_ui PRIVATE ${lightly_optimised})
target_link_libraries(cs_ui PUBLIC cs_operations Qt6::Widgets PRIVATE cs_diff Qt6::DBus)

file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
qt_add_resources(cs_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}/docs FILES ${manual})
