# What `cmake --install` and `cpack` deliver. Installed files find each other by
# relative paths, so an install can be moved.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/urlsieve)

# REQUIRES and LINKS are pkg-config modules: those that the headers need, and
# those that only a static library passes on.
function(urlsieve_install_library target)
  cmake_parse_arguments(arg "" DESCRIPTION "REQUIRES;LINKS" ${ARGN})
  get_target_property(name ${target} OUTPUT_NAME)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN)
  install(TARGETS ${target} EXPORT ${target})
  install(EXPORT ${target} NAMESPACE urlsieve:: DESTINATION ${package_dir}
          FILE ${name}.targets.cmake)

  if(NOT BUILD_SHARED_LIBS)
    list(APPEND arg_REQUIRES ${arg_LINKS})
    list(REMOVE_ITEM CMAKE_CXX_IMPLICIT_LINK_LIBRARIES
         ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
    list(JOIN CMAKE_CXX_IMPLICIT_LINK_LIBRARIES " -l" runtime)
    set(runtime "-l${runtime} -pthread")
  endif()
  list(JOIN arg_REQUIRES " " requires)
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
       ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(urlsieve.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

urlsieve_install_library(
  urlsieve
  DESCRIPTION ${PROJECT_DESCRIPTION}
  REQUIRES absl_status absl_statusor
  LINKS absl_flat_hash_map absl_flat_hash_set absl_str_format absl_strings
        icu-uc libhwy libmurmurhash libxxhash re2)
if(URLSIEVE_COMPILER)
  urlsieve_install_library(
    urlsieve_compiler
    DESCRIPTION "Compiles feeds into urlsieve databases"
    REQUIRES "urlsieve = ${PROJECT_VERSION}"
    LINKS absl_time libarchive libpsl yaml-0.1 zlib)
endif()
if(URLSIEVE_REMOTE)
  urlsieve_install_library(
    urlsieve_remote
    DESCRIPTION "Publishes urlsieve databases, and reads them over HTTP"
    REQUIRES "urlsieve = ${PROJECT_VERSION}"
    LINKS libcurl libsodium)
endif()
if(URLSIEVE_UNPACK)
  urlsieve_install_library(
    urlsieve_unpack
    DESCRIPTION "Scans mail, archives and documents with urlsieve"
    REQUIRES "urlsieve = ${PROJECT_VERSION}"
    LINKS urlsieve-compiler gmime-3.0 libqpdf)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/lib/include/ TYPE INCLUDE)

configure_file(urlsieve-config.cmake.in urlsieve-config.cmake @ONLY)
write_basic_package_version_file(urlsieve-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/urlsieve-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/urlsieve-config-version.cmake
        DESTINATION ${package_dir})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

if(NOT URLSIEVE_TOOLS)
  return()
endif()

if(BUILD_SHARED_LIBS)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR}
       ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(urlsieve_command
                        PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
endif()
install(TARGETS urlsieve_command)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
install(FILES ../rspamd/urlsieve.lua ../urlsieve/squid/ERR_URLSIEVE
        DESTINATION ${CMAKE_INSTALL_DATADIR}/urlsieve)
install(FILES ../packaging/urlsieve-serve.service
              ../packaging/urlsieve-update.service
              ../packaging/urlsieve-update.timer DESTINATION lib/systemd/system)
if(URLSIEVE_ICAP)
  set_target_properties(urlsieve_icap PROPERTIES INSTALL_RPATH $ORIGIN/..)
  install(TARGETS urlsieve_icap DESTINATION ${CMAKE_INSTALL_LIBDIR}/c_icap)
endif()

# The command describes itself, so these cannot differ from its --help.
if(NOT CMAKE_CROSSCOMPILING)
  set(descriptions urlsieve.1 urlsieve.bash urlsieve.zsh)
  add_custom_command(
    OUTPUT ${descriptions}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:urlsieve_command> -P
            ${CMAKE_CURRENT_SOURCE_DIR}/describe.cmake
    DEPENDS urlsieve_command describe.cmake urlsieve.1.in
    VERBATIM)
  add_custom_target(urlsieve_descriptions ALL DEPENDS ${descriptions})
  set(made ${CMAKE_CURRENT_BINARY_DIR}/urlsieve)
  install(FILES ${made}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${made}.bash RENAME urlsieve
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  # Debian's zsh looks in the first under /usr, and in the second elsewhere.
  foreach(folder vendor-completions site-functions)
    install(FILES ${made}.zsh RENAME _urlsieve
            DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "urlsieve maintainers" CACHE STRING
      "The Maintainer field of the Debian package")
  set(CPACK_PACKAGE_DESCRIPTION
      "The urlsieve command with its services for proxies, and libraries for C++ and C.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION net)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ${BUILD_SHARED_LIBS})
  set(CPACK_DEBIAN_PACKAGE_DEPENDS adduser)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "ca-certificates, libabsl-dev, publicsuffix")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
      ${PROJECT_SOURCE_DIR}/tools/packaging/postinst
      ${PROJECT_SOURCE_DIR}/tools/packaging/prerm)
  include(CPack)
endif()
