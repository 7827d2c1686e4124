urlsieve_add_tests(screen)
