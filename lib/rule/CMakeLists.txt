target_sources(
  urlsieve
  PRIVATE covers.cc
          listing.cc
          parse.cc
          pattern_set.cc
          regex_set.cc
          rule.cc
          string_search.cc
          window_filter.cc)
