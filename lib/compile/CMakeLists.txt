pkg_check_modules(urlsieve_psl REQUIRED IMPORTED_TARGET GLOBAL libpsl)
target_link_libraries(urlsieve_compiler PRIVATE PkgConfig::urlsieve_psl)
target_sources(
  urlsieve_compiler
  PRIVATE compiler.cc
          feed_files.cc
          public_suffixes.cc
          review.cc
          rule_sink.cc)
