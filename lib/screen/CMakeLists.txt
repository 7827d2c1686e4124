find_package(Threads REQUIRED GLOBAL)
target_link_libraries(urlsieve PRIVATE Threads::Threads)
target_sources(
  urlsieve
  PRIVATE explain.cc
          fast_path.cc
          keys.cc
          matcher.cc
          per_thread.cc
          precedence.cc
          recent_hosts.cc
          screener.cc
          snapshot.cc)
