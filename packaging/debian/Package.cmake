# The Debian package. packaging/deb.sh makes it, and passes the run-time packages as CPACK_DEBIAN_PACKAGE_DEPENDS.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME countersign)
set(CPACK_PACKAGE_CONTACT "The Countersign project <packages@countersign.example>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "sandbox, checks and signed approvals for the work of AI agents")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "An agent runs code and browses in sandboxes, under a policy. What it makes is
checked, and quarantined if it fails. Nothing leaves until a person signs an
expiring approval of those exact bytes for that exact destination.

This package has the desktop console, the command line and the executor. The
executor's system service, for teams, is not enabled until one is set up.")

set(CPACK_SET_DESTDIR ON) # So that install_configured sees /usr, and not the staging folder.
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/Conform.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "nodejs, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, clamav, gnome-keyring, kubernetes-client, mmdebstrap, qemu-system-x86, qt6-wayland, runsc, squashfs-tools, uidmap, zstd")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_LIST_DIR}/)

set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
