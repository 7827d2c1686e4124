target_sources(
  urlsieve
  PRIVATE block.cc
          block_writer.cc
          catalog.cc
          database.cc
          exact_rules.cc
          header.cc
          host_map.cc
          key_set.cc
          local_storage.cc
          range_table.cc
          reader.cc
          rule.cc
          rule_sorter.cc
          writer.cc)
