find_package(ICU REQUIRED COMPONENTS uc GLOBAL)
pkg_check_modules(urlsieve_re2 REQUIRED IMPORTED_TARGET GLOBAL re2)
target_link_libraries(urlsieve PRIVATE ICU::uc PkgConfig::urlsieve_re2)
target_sources(
  urlsieve
  PRIVATE address.cc
          defang.cc
          host.cc
          html_references.cc
          idna.cc
          path.cc
          percent.cc
          private_addresses.cc
          query_links.cc
          quick_check.cc
          split.cc
          unwrap.cc
          url.cc
          wrapper_decoders.cc)
