find_package(LibArchive REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)
target_link_libraries(
  urlsieve_compiler
  PRIVATE absl::flat_hash_map
          absl::strings
          ICU::uc
          LibArchive::LibArchive
          PkgConfig::urlsieve_re2
          ZLIB::ZLIB
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(urlsieve_compiler PRIVATE ZLIB_CONST)
target_sources(
  urlsieve_compiler
  PRIVATE adblock.cc
          buffer.cc
          columns.cc
          csv.cc
          decoders.cc
          entry.cc
          headings.cc
          input.cc
          json.cc
          plain.cc
          reader.cc
          recognize.cc
          records.cc
          resolvers.cc
          rpz.cc
          table.cc
          unpacker.cc)
