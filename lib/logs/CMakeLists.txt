target_sources(
  urlsieve_compiler
  PRIVATE census.cc
          fields.cc
          input.cc
          json_record.cc
          layout.cc
          parser.cc
          reader.cc
          recognize.cc
          record.cc
          request.cc
          rows.cc
          syntax.cc)
