// The rules that a feed is not believed about.
#ifndef URLSIEVE_COMPILE_SAFE_DEFAULTS_H_
#define URLSIEVE_COMPILE_SAFE_DEFAULTS_H_

#include <cstdint>
#include <vector>

#include "rule/rule.h"

namespace urlsieve {

// A list of fewer entries than this may be one that somebody typed.
inline constexpr uint64_t kTypedListLimit = 100;

// Why a rule is taken only from a feed that is taken at its word.
enum class Danger : uint8_t {
  kNone,
  kMajorSite,       // It covers the front page of one.
  kPrivateAddress,  // It covers whole hosts of one's own network.
  kNoSite,          // It is a pattern that names none.
  kMuchOfTheWeb,
};

Danger DangerOf(const rule::Rule& rule);

// Tells a ranking of popular sites from a blocklist with stray entries.
class MajorSiteCoverage {
 public:
  // Takes a rule whose danger is kMajorSite.
  void Add(const rule::Rule& rule);
  bool CoversMost() const;

 private:
  std::vector<bool> covered_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_SAFE_DEFAULTS_H_
