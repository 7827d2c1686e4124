// What the manual's fragments of C++ take for granted.
#ifndef URLSIEVE_TESTS_DOCS_SURROUNDINGS_H_
#define URLSIEVE_TESTS_DOCS_SURROUNDINGS_H_

#include <urlsieve/screener.h>

#include <functional>
#include <iostream>
#include <string_view>

struct Pool {
  void Run(const std::function<void()>& task);
};

void Reply(const urlsieve::Result& result);

extern absl::StatusOr<urlsieve::Screener> screener;
extern urlsieve::Result result;
extern std::string_view url;
extern std::string_view mail;
extern Pool pool;

#endif  // URLSIEVE_TESTS_DOCS_SURROUNDINGS_H_
