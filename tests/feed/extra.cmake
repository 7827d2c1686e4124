target_link_libraries(${program} PRIVATE LibArchive::LibArchive)
