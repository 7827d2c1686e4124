target_link_libraries(${program} PRIVATE urlsieve::remote)
