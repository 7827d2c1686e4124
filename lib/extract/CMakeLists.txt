target_sources(urlsieve PRIVATE unwrap.cc)
