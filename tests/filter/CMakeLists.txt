urlsieve_add_tests(filter absl::strings PkgConfig::urlsieve_murmurhash
                   PkgConfig::urlsieve_xxhash)
