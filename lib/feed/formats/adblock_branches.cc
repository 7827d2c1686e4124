#include "feed/formats/adblock_branches.h"

#include "base/words.h"

namespace urlsieve::feed {
namespace {

constexpr size_t kMaxConditionBytes = 1000;  // This bounds the recursion.

bool TakeSign(std::string_view& rest, std::string_view sign) {
  rest = Trim(rest);
  return ConsumePrefix(rest, sign);
}

bool TakeCondition(std::string_view& rest);

bool TakeOperand(std::string_view& rest) {
  if (TakeSign(rest, "!")) return !TakeOperand(rest);
  if (TakeSign(rest, "(")) {
    const bool holds = TakeCondition(rest);
    return TakeSign(rest, ")") && holds;
  }
  static constexpr ByteSet kNameEnds(" \t()&|");
  const std::string_view name = rest.substr(0, kNameEnds.Find(rest));
  rest.remove_prefix(name.size());
  return name == "ext_ublock" || name == "true";
}

bool TakeCondition(std::string_view& rest) {
  bool any = false;
  do {
    bool all = TakeOperand(rest);
    while (TakeSign(rest, "&&")) all &= TakeOperand(rest);
    any |= all;
  } while (TakeSign(rest, "||"));
  return any;
}

}  // namespace

void AdblockBranches::Read(std::string_view line) {
  if (ConsumePrefix(line, "!#if ")) {
    if (taken() && line.size() < kMaxConditionBytes && TakeCondition(line)) {
      ++taken_depth_;
    }
    ++depth_;
  } else if (line == "!#else" && is_open() && taken_depth_ + 1 >= depth_) {
    taken_depth_ = taken() ? depth_ - 1 : depth_;
  } else if (line.starts_with("!#endif") && is_open()) {
    taken_depth_ = std::min(taken_depth_, --depth_);
  }
}

}  // namespace urlsieve::feed
