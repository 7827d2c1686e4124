target_sources(${program} PRIVATE workloads.cc)
