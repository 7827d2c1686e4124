// Small databases for tests.
#ifndef URLSIEVE_TESTS_SUPPORT_DATABASES_H_
#define URLSIEVE_TESTS_SUPPORT_DATABASES_H_

#include <string>
#include <vector>

#include "urlsieve/database.h"
#include "urlsieve/result.h"

namespace urlsieve::testing {

using Entries = std::vector<std::string>;

// The feeds are named "block" and "allow". A bad entry ends the test.
Database MakeDatabase(const Entries& block, const Entries& allow = {},
                      const FilterChoice& filter = {});

// The same as a file's contents, with a filter of `bits`.
std::string DatabaseBytes(const Entries& block, const Entries& allow = {},
                          uint64_t bits = 1024);

// "prefix0.example", "prefix1.example" and so on.
Entries Names(const std::string& prefix, size_t count);

// Such as "clean" or "blocked bad.example feed-a feed-b".
std::string Describe(const Result& result);

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_SUPPORT_DATABASES_H_
