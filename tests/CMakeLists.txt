find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp support/*.h)
add_library(cs_test_support STATIC ${support_sources})
target_include_directories(cs_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cs_test_support PUBLIC cs_client Qt6::Test)

# Each NameTest.cpp holds the suite NameTest. They share a program, which builds far sooner than one each.
function(test_program name)
    cmake_parse_arguments(ARG "" "" "FOLDERS;LIBRARIES;LAUNCHER" ${ARGN})
    list(TRANSFORM ARG_FOLDERS APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${ARG_FOLDERS})
    add_executable(${name} ${sources})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE cs_test_support cs_resources ${ARG_LIBRARIES})
    add_dependencies(${name} programs)
    list(FILTER sources INCLUDE REGEX "Test\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM suite)
        add_test(NAME ${suite} COMMAND ${ARG_LAUNCHER} $<TARGET_FILE:${name}> ${suite})
        set_tests_properties(${suite} PROPERTIES TIMEOUT 600)
    endforeach()
endfunction()

test_program(core-tests FOLDERS core core/* journeys LIBRARIES cs_executor cs_inspect)
test_program(ui-tests FOLDERS ui LIBRARIES cs_demo cs_ui LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/support/desktop.sh)

add_executable(report-bench bench/ReportBench.cpp bench/Measure.cpp)
target_link_libraries(report-bench PRIVATE cs_test_support cs_resources cs_ui)
add_dependencies(report-bench programs)

add_executable(workbook-bench bench/WorkbookBench.cpp bench/Measure.cpp)
target_link_libraries(workbook-bench PRIVATE cs_test_support cs_resources)
add_dependencies(workbook-bench programs)
