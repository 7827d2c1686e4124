target_sources(
  urlsieve
  PRIVATE base64.cc
          base64_vector.cc
          encoding.cc
          extractor.cc
          packed.cc
          prefilter.cc
          reading_screener.cc
          scanner.cc
          searcher.cc
          shortcuts.cc
          url_ends.cc
          url_starts.cc
          utf16.cc)
