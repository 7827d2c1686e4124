# A sanitized library would not link into the manual's programs.
if(URLSIEVE_INSTALL AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  urlsieve_add_python_test(docs/Samples samples_test.py)
endif()
