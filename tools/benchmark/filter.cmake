target_link_libraries(${program} PRIVATE PkgConfig::urlsieve_hwy
                                         PkgConfig::urlsieve_xxhash)

find_library(LIBBLOOM_LIBRARY bloom)
if(LIBBLOOM_LIBRARY)
  target_link_libraries(${program} PRIVATE ${LIBBLOOM_LIBRARY})
  target_compile_definitions(${program} PRIVATE HAVE_LIBBLOOM)
endif()

# Boost 1.89 or later. It picks its vector code when it is compiled.
find_path(BOOST_BLOOM_INCLUDE_DIR boost/bloom.hpp)
if(BOOST_BLOOM_INCLUDE_DIR)
  target_include_directories(${program} SYSTEM
                             PRIVATE ${BOOST_BLOOM_INCLUDE_DIR})
  target_compile_definitions(${program} PRIVATE HAVE_BOOST_BLOOM)
  # Highway 1.0.3 rejects -march=native on some CPUs without the definition.
  target_compile_options(${program} PRIVATE -march=native -DHWY_WANT_AVX3_DL)
endif()
