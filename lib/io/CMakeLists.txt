find_package(LibArchive REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)
target_link_libraries(
  urlsieve_compiler PRIVATE ICU::uc LibArchive::LibArchive
                            PkgConfig::urlsieve_re2 ZLIB::ZLIB)
target_compile_definitions(urlsieve_compiler PRIVATE ZLIB_CONST)
target_sources(urlsieve_compiler PRIVATE buffer.cc csv.cc date.cc decoders.cc
                                         unpacker.cc)
