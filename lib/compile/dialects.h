// How other programs' lists spell a rule.
#ifndef URLSIEVE_COMPILE_DIALECTS_H_
#define URLSIEVE_COMPILE_DIALECTS_H_

#include <span>
#include <string>
#include <string_view>

#include "compile/rule_list.h"

namespace urlsieve {

// Each function adds whole lines to `out`, or returns false and adds nothing if
// the dialect cannot say the rule. A block may cover less than its rule, and an
// exception more, never the other way round.
struct Dialect {
  using Spell = bool (*)(const RuleParts& rule, std::string& out);

  std::string_view name;
  std::string_view header;
  Spell block;
  Spell exception = nullptr;
  // A block that holds against a wider exception, where that takes saying.
  Spell firm_block = nullptr;
  // Its reader objects to a name listed under another.
  bool forbids_overlap = false;
};

std::span<const Dialect> Dialects();

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_DIALECTS_H_
