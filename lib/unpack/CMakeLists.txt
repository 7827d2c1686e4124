pkg_check_modules(urlsieve_gmime REQUIRED IMPORTED_TARGET GLOBAL gmime-3.0)
pkg_check_modules(urlsieve_qpdf REQUIRED IMPORTED_TARGET GLOBAL libqpdf)
target_link_libraries(
  urlsieve_unpack
  PUBLIC urlsieve
  PRIVATE urlsieve_compiler absl::flat_hash_set absl::hash absl::strings
          PkgConfig::urlsieve_gmime PkgConfig::urlsieve_qpdf)
target_compile_definitions(urlsieve_unpack PRIVATE POINTERHOLDER_TRANSITION=4)
target_sources(
  urlsieve_unpack
  PRIVATE archive.cc
          bare_names.cc
          budget.cc
          chunks.cc
          embedded.cc
          findings.cc
          html_links.cc
          kind.cc
          mail.cc
          mail_header.cc
          mailbox.cc
          office.cc
          opener.cc
          pdf.cc
          pdf_strings.cc
          text.cc
          unpacking_scanner.cc)
