cmake_minimum_required(VERSION 3.22)
project(Countersign VERSION 0.2.0 LANGUAGES CXX)

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(COUNTERSIGN_CONSOLE_ONLY "Build the console alone, which needs none of the executor's libraries" OFF)
option(COUNTERSIGN_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(COUNTERSIGN_FUZZ "Build for libFuzzer, with Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Gui Network Widgets)
find_package(Qt6Keychain REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(Boost 1.81 REQUIRED CONFIG HINTS ${PROJECT_SOURCE_DIR}/build/boost/usr) # See packaging/prepare.sh.
find_package(nlohmann_json REQUIRED)
find_package(tl-expected REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(Re2 REQUIRED IMPORTED_TARGET re2)

# Designated initializers leave members to their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wnon-virtual-dtor -Wimplicit-fallthrough
                    -Wno-missing-field-initializers)
# Only with the compilers that are checked at each change. Another's new warning must not stop an install.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Werror)
endif()
add_compile_options(-fstack-protector-strong -fstack-clash-protection)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_compile_options(-fcf-protection)
endif()
add_compile_definitions(_GLIBCXX_ASSERTIONS $<$<CONFIG:Release>:_FORTIFY_SOURCE=3>
                        QT_DISABLE_DEPRECATED_BEFORE=0x060400 COUNTERSIGN_VERSION="${PROJECT_VERSION}")
# What a newer Qt deprecates often has no replacement in the oldest that must work.
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.5)
    add_compile_definitions(QT_WARN_DEPRECATED_UP_TO=0x060400)
endif()
add_link_options(-pie LINKER:-z,relro,-z,now,-z,noexecstack,--as-needed)
if(COUNTERSIGN_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()
if(COUNTERSIGN_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link -O1 -gline-tables-only)
endif()

# For code that waits on a person or a socket. It compiles in two thirds of the time, and the first build is waited for.
set(lightly_optimised $<$<CONFIG:Release>:-O1>)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # libstdc++ 12's stable_sort calls a deprecated function.
    add_compile_options(-Wno-deprecated-declarations)
endif()

if(NOT COUNTERSIGN_CONSOLE_ONLY)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Pdf Sql Svg WebSockets)
    find_package(CURL 7.87 REQUIRED)
    find_package(ZLIB REQUIRED)
    find_package(CLI11 REQUIRED)
    find_package(PNG REQUIRED)
    pkg_check_modules(Seccomp REQUIRED IMPORTED_TARGET libseccomp)
    pkg_check_modules(Parsers REQUIRED IMPORTED_TARGET expat gmime-3.0 gumbo libarchive libexif libgsf-1 libmagic libqpdf
                      libzip md4c-html tesseract yara zlib)

    # qpdf 11.3 has a vector of an incomplete type, which GCC accepts in C++20. Clang and clang-tidy get this copy.
    find_file(QPDF_JSON_HEADER qpdf/JSON.hh REQUIRED)
    file(READ ${QPDF_JSON_HEADER} qpdf_json)
    string(REPLACE "std::vector<JSON> elements" "std::vector<JSON*> elements" qpdf_json "${qpdf_json}")
    file(CONFIGURE OUTPUT clang-headers/qpdf/JSON.hh CONTENT "@qpdf_json@" @ONLY)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
        include_directories(SYSTEM ${PROJECT_BINARY_DIR}/clang-headers)
    endif()
endif()

add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(ui)
add_subdirectory(app)
if(COUNTERSIGN_CONSOLE_ONLY)
    install(TARGETS countersign-console)
    return()
endif()

add_subdirectory(packaging)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
