target_link_libraries(
  ${program} PRIVATE absl::strings
                     PkgConfig::urlsieve_murmurhash PkgConfig::urlsieve_xxhash)
