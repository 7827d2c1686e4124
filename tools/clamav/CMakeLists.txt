# An example, and not installed: libclamav is under the GPL, version 2.
pkg_check_modules(clamav QUIET IMPORTED_TARGET libclamav>=1.0 libclamav<1.5)
if(clamav_FOUND)
  add_executable(urlsieve-clamav clamav.cc)
  target_link_libraries(urlsieve-clamav PRIVATE urlsieve::urlsieve
                                                PkgConfig::clamav)
endif()
