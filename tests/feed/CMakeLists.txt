urlsieve_add_tests(feed LibArchive::LibArchive)
