find_package(benchmark REQUIRED)

# A program for each NAME_benchmark.cc. A NAME.cmake beside it adds its peers.
add_library(benchmark_data STATIC data.cc)
target_link_libraries(benchmark_data PUBLIC urlsieve::compiler
                                            benchmark::benchmark)
find_package(ZLIB REQUIRED)
target_link_libraries(benchmark_data PRIVATE ZLIB::ZLIB)

file(GLOB sources CONFIGURE_DEPENDS *_benchmark.cc)
foreach(source ${sources})
  cmake_path(GET source STEM program)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE benchmark_data)
  string(REPLACE _benchmark "" name ${program})
  include(${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake OPTIONAL)
endforeach()
