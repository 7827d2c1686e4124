urlsieve_add_tests(rule)
