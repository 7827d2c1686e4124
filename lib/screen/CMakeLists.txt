target_sources(
  urlsieve
  PRIVATE engine.cc
          explain.cc
          fast_path.cc
          keys.cc
          matcher.cc
          per_thread.cc
          precedence.cc
          snapshot.cc
          watch_list.cc)
