#ifndef URLSIEVE_TESTS_FUZZ_REQUIRE_H_
#define URLSIEVE_TESTS_FUZZ_REQUIRE_H_

#include <cstdio>
#include <cstdlib>
#include <source_location>

namespace urlsieve::testing {

// Ends the run, which makes libFuzzer save the input.
inline void Require(bool property, std::source_location where =
                                       std::source_location::current()) {
  if (property) return;
  std::fprintf(stderr, "%s:%u: the property does not hold\n", where.file_name(),
               where.line());
  std::abort();
}

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_FUZZ_REQUIRE_H_
