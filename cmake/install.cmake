# The package holds headers, sources and CMake code, and so suits any compiler and GPU. If it was built before it was
# installed, it also holds the binaries that are the same for every project.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Sets `toolchain` and `extras`, which say whom the binaries suit.
function(_jarnevon_add_binaries)
  set(_jarnevon_optional TRUE)
  jarnevon_use(c cli)
  _jarnevon_build_tool(embed program)
  _jarnevon_build_tool(fingerprint program)
  set(binaries jarnevon_compiled jarnevon_c jarnevon_embed jarnevon_fingerprint)
  if(TARGET jarnevon_cli)
    list(APPEND binaries jarnevon_tools jarnevon_search)
    get_target_property(extras jarnevon_tools JARNEVON_EXTRAS)
    set(extras "${extras}" PARENT_SCOPE)
  endif()
  if(NOT JARNEVON_BUILD_TESTS)
    set_target_properties(${binaries} PROPERTIES EXCLUDE_FROM_ALL OFF)
  endif()
  install(TARGETS ${binaries} DESTINATION "${prebuilt_dir}" COMPONENT library OPTIONAL)
  _jarnevon_toolchain(toolchain)
  set(toolchain "${toolchain}" PARENT_SCOPE)
endfunction()

set(include_dir "${CMAKE_INSTALL_INCLUDEDIR}")
set(source_dir "${CMAKE_INSTALL_DATADIR}/jarnevon/src")
set(cmake_dir "${CMAKE_INSTALL_DATADIR}/cmake/jarnevon")
set(prebuilt_dir "${CMAKE_INSTALL_LIBDIR}/jarnevon")

# Those of an earlier installation would not match the new headers.
install(CODE "file(GLOB outdated \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${prebuilt_dir}/*jarnevon_*\")
              foreach(file IN LISTS outdated)
                file(REMOVE \"\${file}\")
              endforeach()" COMPONENT library)
if(JARNEVON_PREBUILT AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  _jarnevon_add_binaries()
endif()

configure_package_config_file(cmake/jarnevon-config.cmake.in package/jarnevon-config.cmake
                              INSTALL_DESTINATION "${cmake_dir}" PATH_VARS include_dir source_dir prebuilt_dir
                              NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/jarnevon-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/jarnevon DESTINATION "${include_dir}" COMPONENT library)
install(DIRECTORY src/bindings src/cli src/compiled src/embed src/fingerprint src/tools DESTINATION "${source_dir}" COMPONENT library
        PATTERN python EXCLUDE)
install(DIRECTORY cmake/ "${PROJECT_BINARY_DIR}/package/" DESTINATION "${cmake_dir}" COMPONENT library
        FILES_MATCHING PATTERN "*.cmake" PATTERN record_command.sh PATTERN development.cmake EXCLUDE PATTERN install.cmake EXCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/jarnevon" COMPONENT library)
if(TARGET jarnevon)
  install(TARGETS jarnevon COMPONENT program OPTIONAL)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME jarnevon-${PROJECT_VERSION})
  set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};jarnevon;library;/")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git" "^${PROJECT_SOURCE_DIR}/build")
  include(CPack)
endif()
