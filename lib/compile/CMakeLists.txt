pkg_check_modules(urlsieve_psl REQUIRED IMPORTED_TARGET GLOBAL libpsl)
target_link_libraries(urlsieve_compiler PRIVATE absl::flat_hash_set
                                                PkgConfig::urlsieve_psl)
target_sources(
  urlsieve_compiler
  PRIVATE compare.cc
          compiler.cc
          dialects.cc
          exporter.cc
          feed_files.cc
          public_suffixes.cc
          review.cc
          rule_list.cc
          rule_sink.cc)
