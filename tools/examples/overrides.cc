// Usage: overrides DATABASE RULE URL
// Screens a URL, allows a rule on top of the database, and screens it again.
#include <urlsieve/compiler.h>
#include <urlsieve/screener.h>
#include <urlsieve/status_macros.h>

#include <iostream>
#include <utility>

static absl::Status Run(const char* path, const char* rule, const char* url) {
  URLSIEVE_ASSIGN(urlsieve::Screener screener, urlsieve::Screener::Open(path));
  std::cout << urlsieve::VerdictName(screener.Check(url).verdict) << '\n';

  urlsieve::Compiler compiler;
  URLSIEVE_TRY(compiler.AddRule(rule, {.allow = true, .name = "help desk"}));
  URLSIEVE_ASSIGN(urlsieve::Compiled local, std::move(compiler).Build());
  URLSIEVE_TRY(screener.SetOverrides(local.database));

  std::cout << urlsieve::VerdictName(screener.Check(url).verdict) << '\n';
  return absl::OkStatus();
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const absl::Status status = Run(argv[1], argv[2], argv[3]);
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 2;
}
