target_link_libraries(${program} PRIVATE absl::str_format ICU::uc)
