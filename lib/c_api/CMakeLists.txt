# Each function lives in the library whose dependencies it needs.
target_sources(urlsieve PRIVATE check.cc database.cc error.cc scanner.cc
                                screener.cc)
target_compile_definitions(urlsieve
                           PRIVATE URLSIEVE_VERSION="${PROJECT_VERSION}")
if(URLSIEVE_COMPILER)
  target_sources(urlsieve_compiler PRIVATE compiler.cc)
endif()
if(URLSIEVE_REMOTE)
  target_sources(urlsieve_remote PRIVATE remote.cc)
endif()
if(URLSIEVE_UNPACK)
  target_sources(urlsieve_unpack PRIVATE unpack.cc)
endif()
