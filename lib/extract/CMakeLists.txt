target_sources(
  urlsieve
  PRIVATE base64.cc
          base64_vector.cc
          encoding.cc
          extractor.cc
          html.cc
          packed.cc
          prefilter.cc
          scanner.cc
          searcher.cc
          url_ends.cc
          url_starts.cc
          utf16.cc)
