pkg_check_modules(urlsieve_murmurhash REQUIRED IMPORTED_TARGET GLOBAL
                  libmurmurhash)
target_sources(
  urlsieve
  PRIVATE bit_array.cc
          bloom_series.cc
          bloom_table.cc
          envelope.cc
          filter.cc
          fixed_bloom.cc
          murmur_probes.cc
          ribbon.cc
          ribbon_builder.cc
          ribbon_probes.cc
          sizing.cc)
target_link_libraries(urlsieve PRIVATE PkgConfig::urlsieve_murmurhash)
