#include "feed/formats/stix_pattern.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/words.h"
#include "feed/entry.h"
#include "feed/reasons.h"

namespace urlsieve::feed {
namespace {

constexpr size_t kMaxDepth = 32;
constexpr Reason kJoined = {"holds only together with another condition"};

bool HoldsEntries(std::string_view path) {
  return IsOneOf(path, {"domain-name:value", "url:value", "ipv4-addr:value",
                        "ipv6-addr:value", "network-traffic:dst_ref.value",
                        "network-traffic:src_ref.value", "hostname:value",
                        "x-opencti-hostname:value", "domain:value"});
}

// It only says what kind of value the comparison beside it has.
bool IsTypeOfAddress(std::string_view path) {
  return path == "network-traffic:dst_ref.type" ||
         path == "network-traffic:src_ref.type";
}

// Observations and comparisons combine alike, so one descent reads both. Each
// step returns false if the text breaks the grammar.
class Parser {
 public:
  Parser(std::string_view pattern, io::TextStore& store,
         std::vector<Finding>& findings)
      : rest_(pattern), store_(store), findings_(findings) {}

  bool ReadPattern() { return ReadSequence(0) && rest_.empty(); }

 private:
  bool ReadSequence(size_t depth) {
    const size_t first = findings_.size();
    if (depth > kMaxDepth || !ReadAlternatives(depth)) return false;
    bool is_sequence = false;
    while (TakeKeyword("FOLLOWEDBY")) {
      if (!ReadAlternatives(depth)) return false;
      is_sequence = true;
    }
    if (is_sequence) SkipFrom(first, kJoined);
    return true;
  }

  bool ReadAlternatives(size_t depth) {
    do {
      if (!ReadConjunction(depth)) return false;
    } while (TakeKeyword("OR"));
    return true;
  }

  bool ReadConjunction(size_t depth) {
    const size_t first = findings_.size();
    size_t conditions = 0;
    do {
      const size_t before = findings_.size();
      if (!ReadOperand(depth)) return false;
      conditions += findings_.size() > before ? 1 : 0;
    } while (TakeKeyword("AND"));
    if (conditions > 1) SkipFrom(first, kJoined);
    return true;
  }

  bool ReadOperand(size_t depth) {
    const size_t first = findings_.size();
    const bool is_observation = TakeSign("[");
    if (!is_observation && !TakeSign("(")) return ReadComparison();
    if (!ReadSequence(depth + 1) || !TakeSign(is_observation ? "]" : ")")) {
      return false;
    }
    bool is_qualified = false;
    while (TakeKeyword("WITHIN") || TakeKeyword("REPEATS") ||
           TakeKeyword("START") || TakeKeyword("STOP")) {
      if (!TakeValue()) return false;
      if (!TakeKeyword("SECONDS")) TakeKeyword("TIMES");
      is_qualified = true;
    }
    if (is_qualified) SkipFrom(first, kJoined);
    return true;
  }

  bool ReadComparison() {
    const std::string_view path = TakePath();
    const bool holds_entries = HoldsEntries(path);
    if (!holds_entries && !path.contains(':')) return false;
    const bool negated = TakeKeyword("NOT");
    const bool is_set = TakeKeyword("IN");
    const bool equal =
        is_set || TakeSign("==") || TakeSign("=") || TakeKeyword("ISSUBSET");
    if (!equal && !TakeOtherOperator()) return false;
    if (is_set && !TakeSign("(")) return false;
    do {
      if (!TakeValue()) return false;
      if (equal && !negated && IsTypeOfAddress(path)) continue;
      Finding& finding = findings_.emplace_back();
      finding.text = value_;
      if (!holds_entries) {
        finding.skip = kOtherType;
      } else if (negated || !equal) {
        finding.skip = {"a comparison other than = or IN", true};
      } else if (!IsEntry(value_) || value_.starts_with('/')) {
        finding.skip = kNotUnderstood;
      }
    } while (is_set && TakeSign(","));
    return !is_set || TakeSign(")");
  }

  bool TakeOtherOperator() {
    for (const char* sign : {"!=", "<>", "<=", ">=", "<", ">"}) {
      if (TakeSign(sign)) return true;
    }
    return TakeKeyword("LIKE") || TakeKeyword("MATCHES") ||
           TakeKeyword("ISSUPERSET");
  }

  // As "file:hashes.'SHA-256'" or "domain-name:resolves_to_refs[*].value".
  std::string_view TakePath() {
    static constexpr ByteSet kEnds(" \t\r\n=!<>'");
    size_t size = kEnds.Find(rest_);
    while (rest_.substr(size).starts_with('\'')) {
      size = std::min(rest_.find('\'', size + 1), rest_.size() - 1) + 1;
      size += kEnds.Find(rest_.substr(size));
    }
    return Take(size);
  }

  // Leaves a string, a number or a word in value_.
  bool TakeValue() {
    static constexpr ByteSet kEnds(" \t\r\n,)]'");
    value_ = Take(kEnds.Find(rest_));  // Before a string, its kind: t, h or b.
    if (!rest_.starts_with('\'')) return !value_.empty();
    size_t end = rest_.find('\'', 1);
    size_t escape = rest_.substr(0, end).find('\\');
    const bool escaped = escape != rest_.npos;
    for (; escape < end; escape = rest_.substr(0, end).find('\\', escape + 2)) {
      if (escape + 1 == end) end = rest_.find('\'', end + 1);
    }
    if (end == rest_.npos) return false;
    value_ = Trim(Take(end + 1).substr(1, end - 1));
    if (escaped) {
      value_ = store_.Keep(
          absl::StrReplaceAll(ToAbsl(value_), {{"\\'", "'"}, {"\\\\", "\\"}}));
    }
    return true;
  }

  bool TakeKeyword(std::string_view word) {
    return !rest_.empty() && (rest_[0] & ~0x20) == word[0] &&
           TakeWholeWord(word);
  }

  bool TakeWholeWord(std::string_view word) {
    if (!IsOneOf(rest_.substr(0, word.size()), {word}) ||
        (rest_.size() > word.size() &&
         absl::ascii_isalnum(rest_[word.size()]))) {
      return false;
    }
    Take(word.size());
    return true;
  }

  bool TakeSign(std::string_view sign) {
    return rest_.starts_with(sign) && !Take(sign.size()).empty();
  }

  // Drops the space after it too.
  std::string_view Take(size_t size) {
    static constexpr ByteSet kSpace(" \t\r\n");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    rest_.remove_prefix(kSpace.Span(rest_));
    return taken;
  }

  void SkipFrom(size_t first, const Reason& reason) {
    for (size_t i = first; i < findings_.size(); ++i) {
      if (findings_[i].is_entry()) findings_[i].skip = reason;
    }
  }

  std::string_view rest_;
  std::string_view value_;
  io::TextStore& store_;
  std::vector<Finding>& findings_;
};

}  // namespace

void ReadStixPattern(std::string_view pattern, io::TextStore& store,
                     std::vector<Finding>& findings) {
  findings.clear();
  if (!Parser(Trim(pattern), store, findings).ReadPattern() ||
      findings.empty()) {
    findings.assign(1, {pattern,
                        {"a STIX pattern that is malformed",
                         WhyNoEntry(pattern).not_understood}});
  }
}

}  // namespace urlsieve::feed
