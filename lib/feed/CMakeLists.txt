find_package(nlohmann_json REQUIRED GLOBAL)
target_link_libraries(
  urlsieve_compiler
  PRIVATE absl::flat_hash_map
          absl::strings
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_sources(
  urlsieve_compiler
  PRIVATE columns.cc
          details.cc
          entry.cc
          formats/adblock.cc
          formats/adblock_pattern.cc
          formats/rules.cc
          headings.cc
          input.cc
          json.cc
          plain.cc
          reader.cc
          recognize.cc
          records.cc
          resolvers.cc
          rpz.cc
          table.cc)
