add_subdirectory(urlsieve)
if(URLSIEVE_BENCHMARK)
  add_subdirectory(benchmark)
endif()
