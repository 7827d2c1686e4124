# Sends the library's calls through the test, which can make them fail.
target_link_options(${program} PRIVATE LINKER:--wrap=write,--wrap=fsync,--wrap=rename)
