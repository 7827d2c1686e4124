target_link_libraries(${program} PRIVATE PkgConfig::urlsieve_psl
                                         PkgConfig::urlsieve_re2)
