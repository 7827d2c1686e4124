find_package(benchmark REQUIRED)
find_package(ZLIB REQUIRED)

add_library(benchmark_data STATIC data.cc workloads.cc)
target_link_libraries(
  benchmark_data
  PUBLIC urlsieve::compiler benchmark::benchmark
  PRIVATE absl::strings ZLIB::ZLIB)

add_executable(write_workload write_workload.cc)
target_link_libraries(write_workload PRIVATE benchmark_data)

# A program for each NAME_benchmark.cc.
file(GLOB sources CONFIGURE_DEPENDS *_benchmark.cc)
foreach(source ${sources})
  cmake_path(GET source STEM program)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE benchmark_data)
endforeach()

target_link_libraries(filter_benchmark PRIVATE PkgConfig::urlsieve_hwy
                                         PkgConfig::urlsieve_xxhash)

find_library(LIBBLOOM_LIBRARY bloom)
if(LIBBLOOM_LIBRARY)
  target_link_libraries(filter_benchmark PRIVATE ${LIBBLOOM_LIBRARY})
  target_compile_definitions(filter_benchmark PRIVATE HAVE_LIBBLOOM)
endif()

# Boost 1.89 or later. It picks its vector code when it is compiled.
find_path(BOOST_BLOOM_INCLUDE_DIR boost/bloom.hpp)
if(BOOST_BLOOM_INCLUDE_DIR)
  target_include_directories(filter_benchmark SYSTEM
                             PRIVATE ${BOOST_BLOOM_INCLUDE_DIR})
  target_compile_definitions(filter_benchmark PRIVATE HAVE_BOOST_BLOOM)
  # Highway 1.0.3 rejects -march=native on some CPUs without the definition.
  target_compile_options(filter_benchmark PRIVATE -march=native -DHWY_WANT_AVX3_DL)
endif()

# These start nginx as the tests do.
add_executable(fleet fleet.cc)
foreach(program fleet remote_benchmark)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${program} PRIVATE benchmark_data urlsieve::remote
                                           CURL::libcurl)
endforeach()

target_link_libraries(scan_benchmark PRIVATE absl::strings PkgConfig::urlsieve_re2)
pkg_check_modules(hyperscan QUIET IMPORTED_TARGET libhs)
if(hyperscan_FOUND)
  target_link_libraries(scan_benchmark PRIVATE PkgConfig::hyperscan)
  target_compile_definitions(scan_benchmark PRIVATE URLSIEVE_HAS_HYPERSCAN)
endif()

# The peers that screen. One is our own front end, which is internal.
add_library(table_peer INTERFACE)
target_link_libraries(main_job_benchmark PRIVATE table_peer absl::str_format
                                                 PkgConfig::urlsieve_hwy)
target_link_libraries(screen_benchmark PRIVATE table_peer)
target_include_directories(table_peer INTERFACE ${PROJECT_SOURCE_DIR}/lib)
find_package(Boost 1.81 REQUIRED COMPONENTS url)
target_link_libraries(table_peer INTERFACE absl::flat_hash_map absl::flat_hash_set
                                           Boost::url)
find_package(ada QUIET)
if(ada_FOUND)
  target_compile_definitions(table_peer INTERFACE HAVE_ADA)
  target_link_libraries(table_peer INTERFACE ada::ada)
endif()
