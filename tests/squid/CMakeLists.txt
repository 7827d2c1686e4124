urlsieve_add_tests(squid absl::strings)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME squid/RealSquid
         COMMAND Python3::Interpreter -B
                 ${CMAKE_CURRENT_LIST_DIR}/real_squid.py
                 $<TARGET_FILE:urlsieve_command>)
set_tests_properties(squid/RealSquid PROPERTIES SKIP_RETURN_CODE 77)
add_dependencies(squid_tests urlsieve_command)
