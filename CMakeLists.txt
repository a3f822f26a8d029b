cmake_minimum_required(VERSION 3.22)
project(Countersign VERSION 0.1.0 LANGUAGES CXX)

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(COUNTERSIGN_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Gui Network Pdf Sql Svg Widgets)
find_package(Qt6Keychain REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(CURL 7.87 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tl-expected REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(Seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(Parsers REQUIRED IMPORTED_TARGET expat gumbo libarchive libexif libgsf-1 libmagic libqpdf libzip
                  md4c-html yara zlib)
pkg_check_modules(Re2 REQUIRED IMPORTED_TARGET re2)

# Designated initializers leave members to their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wnon-virtual-dtor -Wimplicit-fallthrough
                    -Wno-missing-field-initializers -Werror)
add_compile_options(-fstack-protector-strong -fstack-clash-protection)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_compile_options(-fcf-protection)
endif()
add_compile_definitions(_GLIBCXX_ASSERTIONS $<$<CONFIG:Release>:_FORTIFY_SOURCE=3>
                        QT_DISABLE_DEPRECATED_BEFORE=0x060400 COUNTERSIGN_VERSION="${PROJECT_VERSION}")
add_link_options(-pie LINKER:-z,relro,-z,now,-z,noexecstack,--as-needed)
if(COUNTERSIGN_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(ui)
add_subdirectory(app)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
