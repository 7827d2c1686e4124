# What the command, the ICAP service and the Python package share.
add_library(urlsieve_common STATIC open.cc proxy.cc scan.cc)
target_include_directories(urlsieve_common PUBLIC .. ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(urlsieve_common PUBLIC urlsieve::compiler urlsieve::remote
                                             urlsieve::unpack absl::str_format)
