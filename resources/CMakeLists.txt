# Compiled in, so that no program refers back to the checkout.
add_library(cs_resources OBJECT resources.qrc)
set_target_properties(cs_resources PROPERTIES AUTORCC ON)
target_link_libraries(cs_resources PRIVATE Qt6::Core)

# It is loaded into the distribution's programs, which have no sanitizer's runtime.
add_library(shared_memory MODULE cell/shared_memory.cpp)
target_compile_options(shared_memory PRIVATE -fno-sanitize=all -fno-exceptions)
set_target_properties(shared_memory PROPERTIES PREFIX "" UNITY_BUILD OFF
                      LINK_OPTIONS "-s;LINKER:-z,relro,-z,now,-z,noexecstack,--as-needed")
file(GENERATE OUTPUT built.qrc CONTENT
     "<RCC><qresource><file alias=\"cell/shared_memory.so\">$<TARGET_FILE:shared_memory></file></qresource></RCC>")
add_custom_command(OUTPUT qrc_built.cpp DEPENDS shared_memory
                   COMMAND Qt6::rcc --name built --format-version 1 --output qrc_built.cpp built.qrc)
set_source_files_properties(qrc_built.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(cs_resources PRIVATE qrc_built.cpp)
