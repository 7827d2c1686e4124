urlsieve_add_tests(squid absl::strings)
urlsieve_add_python_test(squid/RealSquid real_squid.py)
add_dependencies(squid_tests urlsieve_command)
