find_package(Threads REQUIRED GLOBAL)
target_link_libraries(urlsieve PRIVATE Threads::Threads)
target_sources(
  urlsieve
  PRIVATE explain.cc
          gate.cc
          keys.cc
          matcher.cc
          per_thread.cc
          precedence.cc
          recent_hosts.cc
          scanner.cc
          screener.cc
          snapshot.cc)
