# What 'cmake --install' installs, and the Debian package of it.
include(GNUInstallDirs)
install(TARGETS upgate)

# The binary writes its own man page, so a cross build has none.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET upgate POST_BUILD
    COMMAND upgate man upgate.1
    COMMAND gzip --best --no-name --force upgate.1
    BYPRODUCTS upgate.1.gz
    VERBATIM)
  install(FILES "${PROJECT_BINARY_DIR}/upgate.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

set(share "${CMAKE_INSTALL_DATADIR}")
install(FILES packaging/upgate.bash DESTINATION "${share}/bash-completion/completions" RENAME upgate)
install(FILES packaging/upgate.zsh DESTINATION "${share}/zsh/vendor-completions" RENAME _upgate)
install(FILES packaging/upgate.fish DESTINATION "${share}/fish/vendor_completions.d")
install(FILES dashboards/alerts.yml dashboards/grafana.json DESTINATION "${share}/upgate")
# They are neither enabled nor started: most installs only compare.
install(FILES packaging/upgate.service packaging/upgate-runner.service DESTINATION lib/systemd/system)
install(FILES README.md CHANGELOG.md ARCHITECTURE.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The upgate project <upgate@upgate.example>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tells what a oneDNN upgrade does")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "upgate installs two versions of oneDNN, runs models and small cases on each,
and reports what got faster, slower, wrong or crashed, in which kernel, and how
to reproduce it. It has a command line, a REST API, a dashboard and a bot for
pull requests.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A worker is compiled for each version that is compared.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "g++ (>= 4:12), libbenchmark-dev, libeigen3-dev, libtbb-dev, bubblewrap, ca-certificates, debian-archive-keyring")
# For git: and pypi: specs, and pins; then for AArch64, ACL and Slurm.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, cmake, ninja-build, ccache, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "qemu-user, g++-aarch64-linux-gnu, scons, slurm-client")
include(CPack)
