# This also builds on its own, against an installed urlsieve.
cmake_minimum_required(VERSION 4.4)
project(urlsieve_examples LANGUAGES C CXX)

if(NOT TARGET urlsieve::urlsieve)
  find_package(urlsieve 0.1 REQUIRED)
endif()

add_executable(example_screen_cc screen.cc)
target_link_libraries(example_screen_cc PRIVATE urlsieve::urlsieve)

add_executable(example_screen_c screen.c)
target_link_libraries(example_screen_c PRIVATE urlsieve::urlsieve)

if(TARGET urlsieve::compiler)
  add_executable(example_overrides overrides.cc)
  target_link_libraries(example_overrides PRIVATE urlsieve::compiler)
endif()
