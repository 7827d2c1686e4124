urlsieve_add_tests(db)
