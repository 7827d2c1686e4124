# Each function lives in the library whose dependencies it needs.
target_sources(urlsieve PRIVATE check.cc error.cc scanner.cc screener.cc)
if(URLSIEVE_COMPILER)
  target_sources(urlsieve_compiler PRIVATE compiler.cc)
endif()
if(URLSIEVE_REMOTE)
  target_sources(urlsieve_remote PRIVATE remote.cc)
endif()
