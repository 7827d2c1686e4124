find_package(benchmark REQUIRED)
find_package(ZLIB REQUIRED)

add_library(benchmark_data STATIC data.cc workloads.cc)
target_link_libraries(
  benchmark_data
  PUBLIC urlsieve::compiler benchmark::benchmark
  PRIVATE ZLIB::ZLIB)

add_executable(write_workload write_workload.cc)
target_link_libraries(write_workload PRIVATE benchmark_data)

# A program for each NAME_benchmark.cc. A NAME.cmake beside it adds its peers.
file(GLOB sources CONFIGURE_DEPENDS *_benchmark.cc)
foreach(source ${sources})
  cmake_path(GET source STEM program)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE benchmark_data)
  string(REPLACE _benchmark "" name ${program})
  include(${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake OPTIONAL)
endforeach()
