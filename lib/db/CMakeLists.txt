target_sources(urlsieve PRIVATE rule.cc)
