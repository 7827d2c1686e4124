urlsieve_add_tests(extract absl::str_format ICU::uc)
