urlsieve_add_tests(compile PkgConfig::urlsieve_psl)
