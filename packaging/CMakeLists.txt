include(GNUInstallDirs)

# They find each other side by side.
install(TARGETS countersign countersign-console countersign-inspector countersign-outbound countersignd)

# install_printed(FILE FOLDER ARGUMENTS…) installs what `countersign ARGUMENTS…` prints.
function(install_printed file folder)
    add_custom_command(OUTPUT ${file} COMMAND countersign ${ARGN} > ${file} DEPENDS countersign VERBATIM)
    target_sources(reference PRIVATE ${file})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${folder})
endfunction()

# install_configured(TEMPLATE FOLDER) fills in @bindir@ while installing, since --prefix may move it until then.
function(install_configured template folder)
    cmake_path(GET template STEM LAST_ONLY name)
    install(CODE "
        cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${CMAKE_INSTALL_BINDIR}]] OUTPUT_VARIABLE bindir)
        cmake_path(ABSOLUTE_PATH bindir BASE_DIRECTORY \"\${CMAKE_CURRENT_BINARY_DIR}\" NORMALIZE)
        configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/${template}]] [[${CMAKE_CURRENT_BINARY_DIR}/${name}]] @ONLY)")
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

set(data ${CMAKE_INSTALL_DATADIR})

add_custom_target(reference ALL)
add_dependencies(programs reference)
install_printed(countersign.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
install_printed(countersign.bash ${data}/bash-completion/completions completion bash)
install_printed(_countersign ${data}/zsh/site-functions completion zsh)
install_printed(countersign.fish ${data}/fish/vendor_completions.d completion fish)

install(DIRECTORY man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/countersign)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/countersign)

install(FILES desktop/countersign-console.desktop DESTINATION ${data}/applications)
install(FILES desktop/example.countersign.Countersign.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/countersign.png DESTINATION ${data}/icons/hicolor/256x256/apps)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/countersign.svg DESTINATION ${data}/icons/hicolor/scalable/apps)

# systemd looks in lib, whatever the library folder is called.
install_configured(system/countersignd.service.in lib/systemd/system)
install(FILES system/sysusers.conf DESTINATION lib/sysusers.d RENAME countersign.conf)
install(FILES system/tmpfiles.conf DESTINATION lib/tmpfiles.d RENAME countersign.conf)
# Not in /etc/apparmor.d, where a parser older than version 4 would fail on it.
install_configured(system/countersign.apparmor.in ${data}/countersign)

install(FILES kubernetes/cells.yaml DESTINATION ${data}/countersign)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/image DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/countersign)

include(debian/Package.cmake)
