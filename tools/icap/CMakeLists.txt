# A module for c-icap.
find_library(ICAPAPI_LIBRARY icapapi REQUIRED)

add_library(urlsieve_icap MODULE block_page.cc http_message.cc service.cc
                                 transaction.cc)
set_target_properties(
  urlsieve_icap PROPERTIES PREFIX "" OUTPUT_NAME srv_urlsieve
                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(urlsieve_icap PRIVATE urlsieve_common ${ICAPAPI_LIBRARY})
# c-icap unloads its modules to reconfigure, and threads of its own outlive that.
target_link_options(urlsieve_icap PRIVATE LINKER:-z,nodelete,-z,defs)
