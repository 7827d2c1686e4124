# One peer is our own front end before Abseil's tables, which is internal.
target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(${program} PRIVATE absl::flat_hash_map absl::flat_hash_set
                                         PkgConfig::urlsieve_hwy)

find_package(ada QUIET)
if(ada_FOUND)
  target_compile_definitions(${program} PRIVATE HAVE_ADA)
  target_link_libraries(${program} PRIVATE ada::ada)
endif()

find_package(Boost 1.81 QUIET COMPONENTS url)
if(Boost_URL_FOUND)
  target_compile_definitions(${program} PRIVATE HAVE_BOOST_URL)
  target_link_libraries(${program} PRIVATE Boost::url)
endif()
