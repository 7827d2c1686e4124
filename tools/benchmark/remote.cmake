# It starts nginx as the tests do.
target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(${program} PRIVATE urlsieve::remote CURL::libcurl)
