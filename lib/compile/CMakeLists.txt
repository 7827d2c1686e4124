pkg_check_modules(urlsieve_psl REQUIRED IMPORTED_TARGET GLOBAL libpsl)
target_link_libraries(
  urlsieve_compiler PRIVATE absl::flat_hash_set absl::str_format absl::time
                            PkgConfig::urlsieve_psl PkgConfig::urlsieve_xxhash)
target_sources(
  urlsieve_compiler
  PRIVATE allow_index.cc
          compare.cc
          compiler.cc
          export/adblock.cc
          export/exporter.cc
          export/name_lists.cc
          export/rpz.cc
          export/rules.cc
          feed_files.cc
          list_source.cc
          listing_list.cc
          output_path.cc
          public_suffixes.cc
          review.cc
          rule_changes.cc
          rule_sink.cc
          safe_defaults.cc)

# The table of major sites, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS major_sites.txt)
file(READ major_sites.txt major_sites)
file(CONFIGURE OUTPUT major_sites.inc CONTENT "R\"(@major_sites@)\"\n" @ONLY)
target_include_directories(urlsieve_compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
