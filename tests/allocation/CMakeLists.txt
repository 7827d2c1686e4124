# A program of its own, since it replaces operator new. So do the sanitizers.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  urlsieve_add_tests(allocation urlsieve::remote absl::strings)
endif()
