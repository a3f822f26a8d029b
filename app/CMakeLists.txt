function(program name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

program(countersign-console console cs_ui cs_resources)
if(COUNTERSIGN_CONSOLE_ONLY)
    return()
endif()

program(countersign-inspector inspector cs_inspect cs_resources)
program(countersign-outbound outbound cs_delivery)
program(countersignd executor cs_executor cs_resources)
program(countersign cli cs_agents cs_demo cs_diff cs_sandbox cs_resources CLI11::CLI11 PNG::PNG)
target_compile_options(countersign PRIVATE ${lightly_optimised})

add_custom_target(programs DEPENDS countersign countersign-console countersign-inspector countersign-outbound
                  countersignd)
