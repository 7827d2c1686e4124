target_link_libraries(${program} PRIVATE PkgConfig::urlsieve_hwy)
