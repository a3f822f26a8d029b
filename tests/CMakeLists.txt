find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

# What is tested is optimised. The tests themselves compile in half the time if they are not.
set(unoptimised -O0 -U_FORTIFY_SOURCE)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp support/*.h)
add_library(cs_test_support STATIC ${support_sources})
target_include_directories(cs_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cs_test_support PUBLIC cs_operations Qt6::Test)
target_compile_definitions(cs_test_support PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")

set(leak_options suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0)

# Each NameTest.cpp holds the suite NameTest. They share a program, which builds far sooner than one each.
function(test_program name)
    cmake_parse_arguments(ARG "" "" "FOLDERS;LIBRARIES;LAUNCHER" ${ARGN})
    list(TRANSFORM ARG_FOLDERS APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${ARG_FOLDERS})
    add_executable(${name} ${sources})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_compile_options(${name} PRIVATE ${unoptimised})
    target_link_libraries(${name} PRIVATE cs_test_support cs_resources ${ARG_LIBRARIES})
    add_dependencies(${name} programs)
    list(FILTER sources INCLUDE REGEX "Test\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM suite)
        add_test(NAME ${suite} COMMAND ${ARG_LAUNCHER} $<TARGET_FILE:${name}> ${suite})
        set_tests_properties(${suite} PROPERTIES TIMEOUT 600 ENVIRONMENT LSAN_OPTIONS=${leak_options})
    endforeach()
endfunction()

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*Targets.cpp fuzz/Seeds.cpp fuzz/Unpacked.cpp)
add_library(cs_fuzz_targets STATIC ${fuzz_sources})
target_link_libraries(cs_fuzz_targets PUBLIC cs_test_support
                      PRIVATE cs_agents cs_delivery cs_gateway cs_inspect cs_sandbox PkgConfig::Parsers Qt6::Pdf)
target_compile_definitions(cs_fuzz_targets PRIVATE POINTERHOLDER_TRANSITION=4 ZLIB_CONST)
# Every build compiles the entry points, so that they stay sound. Only Clang can link them.
add_library(cs_fuzz_main OBJECT fuzz/Fuzz.cpp)
target_link_libraries(cs_fuzz_main PUBLIC cs_fuzz_targets)
if(COUNTERSIGN_FUZZ)
    add_executable(fuzz)
    target_link_libraries(fuzz PRIVATE cs_fuzz_main cs_resources)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
    target_compile_options(cs_fuzz_targets PRIVATE ${unoptimised})
    target_compile_options(cs_fuzz_main PRIVATE ${unoptimised})
endif()

test_program(core-tests FOLDERS core core/* journeys LIBRARIES cs_delivery cs_executor cs_fuzz_targets cs_inspect)
test_program(ui-tests FOLDERS ui LIBRARIES cs_demo cs_ui Qt6::DBus
             LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/support/desktop.sh)

# These need an image, QEMU and a cluster. backends/run.sh runs them.
add_executable(backend-tests backends/Suites.cpp core/main.cpp)
set_target_properties(backend-tests PROPERTIES AUTOMOC ON)
target_compile_options(backend-tests PRIVATE ${unoptimised})
target_link_libraries(backend-tests PRIVATE cs_demo cs_resources cs_test_support)
add_dependencies(backend-tests programs)

add_executable(late-hash exit/LateHash.cpp)
target_link_libraries(late-hash PRIVATE cs_base)
add_test(NAME LateHashTest COMMAND late-hash)

add_library(cs_bench_support STATIC bench/Filling.cpp bench/Measure.cpp)
target_link_libraries(cs_bench_support PUBLIC cs_test_support PRIVATE cs_store)

function(benchmark name source)
    add_executable(${name} bench/${source})
    target_link_libraries(${name} PRIVATE cs_bench_support cs_resources ${ARGN})
    add_dependencies(${name} programs)
endfunction()

benchmark(check-bench CheckBench.cpp)
benchmark(compare-bench CompareBench.cpp)
benchmark(report-bench ReportBench.cpp cs_ui)
benchmark(desk-bench DeskBench.cpp cs_ui)
benchmark(home-bench HomeBench.cpp cs_store cs_ui)
benchmark(load-bench LoadBench.cpp cs_ui)
benchmark(workbook-bench WorkbookBench.cpp)
benchmark(drawing-bench DrawingBench.cpp)
benchmark(web-bench WebBench.cpp)
benchmark(delivery-bench DeliveryBench.cpp)
benchmark(session-bench SessionBench.cpp)
benchmark(action-bench ActionBench.cpp cs_delivery)
benchmark(growth-bench GrowthBench.cpp)

benchmark(scale-bench ScaleBench.cpp)
benchmark(carry-bench CarryBench.cpp)
add_executable(idle-cell bench/IdleCell.cpp)
target_link_libraries(idle-cell PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(carry-bench idle-cell)

add_executable(check-urls corpus/CheckUrls.cpp)
target_link_libraries(check-urls PRIVATE cs_platform)
