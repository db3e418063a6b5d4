# What `cmake --install` and `cpack` deliver, in three parts: the library, the command, and the harness's
# libraries for games.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ringfence)

# install_part(NAME COMPONENT TARGET...) makes ringfence-NAME.cmake, for ringfence-config.cmake to include.
function(install_part name component)
  install(TARGETS ${ARGN} EXPORT ringfence-${name} COMPONENT ${component}
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ringfence-${name} NAMESPACE ringfence:: DESTINATION ${package_dir} COMPONENT ${component})
endfunction()

install_part(library library ringfence)
install(DIRECTORY lib/include/ TYPE INCLUDE COMPONENT library)
# Before 1.0, a minor release may break a game.
write_basic_package_version_file(ringfence-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ci/packaging/ringfence-config.cmake ${PROJECT_BINARY_DIR}/ringfence-config-version.cmake
  DESTINATION ${package_dir} COMPONENT library)

if(TARGET ringfence_recorder)
  install_part(recorder harness ringfence_recorder ringfence_world ringfence_transcript ringfence_support)
  install(DIRECTORY harness/include/ TYPE INCLUDE COMPONENT harness)
endif()
if(RINGFENCE_HARNESS)
  install_part(testing harness
    ringfence_testing ringfence_report ringfence_targets ringfence_check ringfence_model)
  install(TARGETS ringfence_command COMPONENT command)
  # Laid out as here, so that the manual's links hold.
  install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC COMPONENT command)
  install(DIRECTORY docs fixtures TYPE DOC COMPONENT command)
  install(DIRECTORY lib/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/lib COMPONENT command)
  install(DIRECTORY harness/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/harness COMPONENT command)
  install(DIRECTORY harness/sdk/ DESTINATION ${CMAKE_INSTALL_DATADIR}/ringfence COMPONENT command
    FILES_MATCHING PATTERN "recorder.lua*")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Ringfence project")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME ringfence)
set(CPACK_DEBIAN_COMMAND_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_COMMAND_PACKAGE_SUGGESTS nodejs)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libringfence-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "pkg-config, libexpected-dev, libhwy-dev, libsleef-dev")
set(CPACK_DEBIAN_HARNESS_PACKAGE_NAME libringfence-harness-dev)
set(CPACK_DEBIAN_HARNESS_PACKAGE_DEPENDS
  "libringfence-dev (= ${PROJECT_VERSION}), libfmt-dev, libpugixml-dev, libsimdjson-dev, libxxhash-dev, libzstd-dev")
set(CPACK_DEBIAN_HARNESS_PACKAGE_RECOMMENDS libgtest-dev)
include(CPack)
