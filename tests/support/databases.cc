#include "support/databases.h"

#include "support/files.h"
#include "support/status.h"
#include "urlsieve/compiler.h"

namespace urlsieve::testing {
namespace {

Compiler CompilerWith(const Entries& block, const Entries& allow,
                      const FilterChoice& filter) {
  Compiler compiler({.filter = filter});
  for (const std::string& entry : block) {
    EXPECT_OK(compiler.AddRule(entry, {.name = "block"})) << entry;
  }
  for (const std::string& entry : allow) {
    EXPECT_OK(compiler.AddRule(entry, {.allow = true, .name = "allow"}))
        << entry;
  }
  return compiler;
}

}  // namespace

Database MakeDatabase(const Entries& block, const Entries& allow,
                      const FilterChoice& filter) {
  return Must(CompilerWith(block, allow, filter).Build()).database;
}

std::string DatabaseBytes(const Entries& block, const Entries& allow,
                          uint64_t bits) {
  const TempDir folder;
  Must(CompilerWith(block, allow, {.bits = bits}).Write(folder.Path("db")));
  return ReadFile(folder.Path("db"));
}

Entries Names(const std::string& prefix, size_t count) {
  Entries names;
  for (size_t i = 0; i < count; ++i) {
    names.push_back(prefix + std::to_string(i) + ".example");
  }
  return names;
}

std::string Describe(const Result& result) {
  std::string text(VerdictName(result.verdict));
  if (!result.rule.empty()) text.append(" ").append(result.rule);
  for (const std::string& feed : result.feeds) text.append(" ").append(feed);
  return text;
}

}  // namespace urlsieve::testing
