urlsieve_add_tests(logs)
add_dependencies(logs_tests urlsieve_command)
urlsieve_add_python_test(logs/RealLogs real_logs.py)
