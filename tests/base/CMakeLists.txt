urlsieve_add_tests(base)
# Sends the library's calls through the test, which can make them fail.
target_link_options(base_tests PRIVATE LINKER:--wrap=write,--wrap=fsync,--wrap=rename)
