cmake_minimum_required(VERSION 4.4)
project(consumer CXX)

set(URLSIEVE_COMPILER OFF)
set(URLSIEVE_REMOTE OFF)
include(FetchContent)
FetchContent_Declare(urlsieve GIT_REPOSITORY ${URL} GIT_TAG origin/HEAD)
FetchContent_MakeAvailable(urlsieve)

add_executable(screen ${urlsieve_SOURCE_DIR}/tools/examples/screen.cc)
target_link_libraries(screen PRIVATE urlsieve::urlsieve)
