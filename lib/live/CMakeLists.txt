find_package(Threads REQUIRED GLOBAL)
target_link_libraries(urlsieve PRIVATE Threads::Threads)
target_sources(urlsieve PRIVATE origin.cc screener.cc)
