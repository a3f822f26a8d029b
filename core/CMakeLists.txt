# One library per folder, so that the link graph decides which program can parse, store or sign.
function(core_library name)
    cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.h)
    add_library(cs_${name} STATIC ${sources})
    target_include_directories(cs_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(cs_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

core_library(base PUBLIC Boost::headers Qt6::Core tl::expected PRIVATE OpenSSL::Crypto nlohmann_json::nlohmann_json)
core_library(diff PUBLIC cs_base)
core_library(address PUBLIC cs_base)
core_library(platform PUBLIC cs_address)
core_library(crypto PUBLIC cs_platform PRIVATE OpenSSL::Crypto PkgConfig::Sodium)
core_library(findings PUBLIC cs_address)
core_library(policy PUBLIC cs_findings PRIVATE tomlplusplus::tomlplusplus PkgConfig::Re2)
core_library(comparison PUBLIC cs_platform cs_policy)
core_library(decision PUBLIC cs_crypto)
core_library(backup PUBLIC cs_crypto)
core_library(keyring PUBLIC cs_crypto PRIVATE Qt6Keychain::Qt6Keychain)
core_library(protocol PUBLIC cs_crypto Qt6::Network)
core_library(api PUBLIC cs_comparison cs_decision)
core_library(client PUBLIC cs_api cs_protocol)
core_library(wording PUBLIC cs_api)
core_library(operations PUBLIC cs_backup cs_client cs_comparison cs_keyring cs_wording)
target_compile_options(cs_operations PRIVATE ${lightly_optimised})

if(COUNTERSIGN_CONSOLE_ONLY)
    return()
endif()

core_library(secrets PUBLIC cs_base)
core_library(store PUBLIC cs_api cs_backup PRIVATE Qt6::Sql)
core_library(sandbox PUBLIC cs_crypto cs_findings PRIVATE cs_policy PkgConfig::Seccomp)
core_library(http PUBLIC cs_platform PRIVATE cs_policy Qt6::Network)
core_library(outbound PUBLIC cs_http cs_policy)
core_library(gateway PUBLIC cs_outbound cs_secrets Qt6::Network)
core_library(inspect PUBLIC cs_diff cs_findings cs_platform Boost::headers Qt6::Gui
             PRIVATE PkgConfig::Parsers PkgConfig::Re2 PkgConfig::Sodium Qt6::Pdf Qt6::Svg nlohmann_json::nlohmann_json)
# GLib has a member called "signals".
# YARA's headers define macros with such names as `parent`.
set_source_files_properties(inspect/scan/Scanners.cpp inspect/scan/YaraBlocks.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(cs_inspect PRIVATE QT_NO_KEYWORDS ZLIB_CONST POINTERHOLDER_TRANSITION=4)
# Its loops meet every byte of a file, and GCC vectorises them only at this level.
target_compile_options(cs_inspect PRIVATE $<$<CONFIG:Release>:-O3>)
# These two read what servers send. Only countersign-outbound links them.
core_library(transfer PUBLIC cs_outbound CURL::libcurl PRIVATE Qt6::Network ZLIB::ZLIB)
target_compile_definitions(cs_transfer PRIVATE ZLIB_CONST)
core_library(delivery PUBLIC cs_transfer PRIVATE Qt6::Network Qt6::Sql ZLIB::ZLIB)
target_compile_definitions(cs_delivery PRIVATE ZLIB_CONST)
core_library(executor PUBLIC cs_api cs_comparison cs_diff cs_gateway cs_protocol cs_sandbox cs_store)
core_library(demo PUBLIC cs_operations)
core_library(agents PUBLIC cs_operations PRIVATE Boost::headers OpenSSL::Crypto Qt6::WebSockets ZLIB::ZLIB)
# Boost can lie under build/, and its errors name their headers.
target_compile_options(cs_agents PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

