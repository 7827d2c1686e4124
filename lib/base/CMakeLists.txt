target_sources(urlsieve PRIVATE file.cc replace_file.cc)
