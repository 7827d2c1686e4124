// DNS response policy zones, in the master file format of RFC 1035.
#include <deque>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/hash_tables.h"
#include "base/status.h"
#include "feed/dns_names.h"
#include "feed/entry.h"
#include "feed/lines.h"
#include "io/text_store.h"
#include "url/address.h"

namespace urlsieve::feed {
namespace {

struct Record {
  std::string_view owner;  // Empty if it is that of the record before.
  std::string_view type;
  std::string_view data;
};

bool IsTtlOrClass(std::string_view word) {
  static constexpr ByteSet kTtlBytes("0123456789smhdwSMHDW");
  return IsOneOf(word, {"IN"}) ||
         (!word.empty() && absl::ascii_isdigit(word[0]) &&
          kTtlBytes.Span(word) == word.size());
}

bool IsType(std::string_view word) {
  return IsOneOf(word, {"CNAME", "A", "AAAA", "SOA", "NS", "TXT"});
}

// The type is empty unless the line is a record.
Record ParseRecord(std::string_view line) {
  Record record;
  std::string_view word = TakeWord(line);
  if (!IsType(word) && !IsTtlOrClass(word)) {
    record.owner = word;
    word = TakeWord(line);
  }
  while (IsTtlOrClass(word)) word = TakeWord(line);
  if (!IsType(word)) return {};
  record.data = TakeWord(line);
  // Tells "bad.example A 0.0.0.0" from "vendor.example a blog".
  const bool is_address = IsOneOf(word, {"A", "AAAA"});
  if (!record.data.empty() && (!is_address || IsAddressEntry(record.data))) {
    record.type = word;
  }
  return record;
}

bool Recognizes(const Sample& sample) {
  const auto is_record = [](std::string_view line) {
    return line.starts_with("$TTL") || line.starts_with("$ORIGIN") ||
           !ParseRecord(line).type.empty();
  };
  return sample.Mostly(is_record) ||
         std::ranges::any_of(sample.lines, [](std::string_view line) {
           return ParseRecord(line).type == "SOA";
         });
}

// "24.0.2.0.192" is 192.0.2.0/24, and "48.zz.db8.2001" is 2001:db8::/48.
std::string RangeOfTrigger(std::string_view trigger) {
  const std::string_view length = TakeUntil(trigger, '.');
  std::vector<std::string> parts = absl::StrSplit(ToAbsl(trigger), '.');
  std::ranges::reverse(parts);
  const auto zeros = std::ranges::find(parts, "zz");
  const bool is_v4 = parts.size() == 4 && zeros == parts.end();
  if (zeros != parts.end()) {
    *zeros = zeros == parts.begin() || zeros + 1 == parts.end() ? ":" : "";
  }
  return Concat(absl::StrJoin(parts, is_v4 ? "." : ":"), "/", length);
}

// A zone has a policy for a name and another for "*.name", where a rule of ours
// covers both. So each waits until the other is known.
class Policies {
 public:
  void Add(std::string_view name, bool passes, const Sink& sink) {
    const std::string_view line = store_.Keep(sink.line());
    name = line.starts_with(name) ? line.substr(0, name.size())
                                  : store_.Keep(name);
    policies_.push_back({sink.line_number(), line, name, passes});
  }

  void Deliver(Sink& sink) const {
    // What the zone says of the names that have a wildcard.
    HashMap<std::string, Pair> pairs;
    for (const Policy& policy : policies_) {
      if (policy.is_wildcard()) pairs[Key(policy)].under = &policy;
    }
    for (const Policy& policy : policies_) {
      if (pairs.empty() || policy.is_wildcard()) continue;
      const auto pair = pairs.find(Key(policy));
      if (pair != pairs.end()) pair->second.own = &policy;
    }
    for (const Policy& policy : policies_) {
      sink.At(policy.line_number, policy.line);
      const auto pair = pairs.empty() ? pairs.end() : pairs.find(Key(policy));
      DeliverOne(policy, pair == pairs.end() ? Pair() : pair->second, sink);
    }
  }

 private:
  struct Policy {
    bool is_wildcard() const { return name.starts_with("*."); }
    std::string_view bare() const { return name.substr(is_wildcard() ? 2 : 0); }

    uint64_t line_number;
    std::string_view line;
    std::string_view name;
    bool passes;
  };

  struct Pair {
    const Policy* own = nullptr;
    const Policy* under = nullptr;
  };

  static std::string Key(const Policy& policy) {
    return absl::AsciiStrToLower(ToAbsl(policy.bare()));
  }

  static void DeliverOne(const Policy& policy, const Pair& pair, Sink& sink) {
    const Statement statement = {policy.passes ? RuleKind::kException
                                               : RuleKind::kBlock};
    const bool exact = policy.passes || (pair.under && pair.under->passes);
    if (!policy.is_wildcard() && exact && IsHostName(policy.name)) {
      return sink.AddVerbatim(Concat("=", policy.name), statement);
    }
    // An exception would free the name too, which has its own rule instead.
    if (policy.is_wildcard() && policy.passes && pair.own &&
        !pair.own->passes) {
      return sink.Skip(kNotABlock);
    }
    AddDnsName(policy.name, sink, statement);
    if (policy.is_wildcard() && !policy.passes && pair.own == nullptr &&
        IsHostName(policy.bare())) {
      sink.AddVerbatim(Concat("=", policy.bare()),
                       {.kind = RuleKind::kException, .is_extra = true});
    }
  }

  io::TextStore store_;
  std::deque<Policy> policies_;
};

class Zone {
 public:
  explicit Zone(Sink& sink) : sink_(sink) {}

  bool ReadLine(std::string_view line) {
    line = TakeUntil(line, ';');
    if (in_parentheses_) {
      in_parentheses_ = !line.contains(')');
      return true;
    }
    if (line.starts_with('$')) return ReadDirective(line);
    const Record record = ParseRecord(line);
    if (record.type.empty()) return false;
    if (!record.owner.empty()) owner_ = record.owner;
    in_parentheses_ = line.contains('(') && !line.contains(')');
    if (IsOneOf(record.type, {"SOA"})) {
      zone_ = Absolute(owner_);
    } else if (const std::string_view name = Trigger(owner_); name != "@") {
      ReadPolicy(name, record);
    }
    return true;
  }

  absl::Status Finish() {
    if (in_parentheses_) return CutShort(sink_.line_number());
    policies_.Deliver(sink_);
    return absl::OkStatus();
  }

 private:
  bool ReadDirective(std::string_view line) {
    const std::string_view directive = TakeWord(line);
    if (IsOneOf(directive, {"$ORIGIN"})) {
      constexpr size_t kMaxNameBytes = 255;
      origin_ = Absolute(TakeWord(line)).substr(0, kMaxNameBytes);
      if (zone_.empty()) zone_ = origin_;
    }
    return IsOneOf(directive, {"$ORIGIN", "$TTL"});
  }

  // With no dot at the end.
  std::string Absolute(std::string_view name) const {
    if (name == "@") return origin_;
    if (ConsumeSuffix(name, ".") || origin_.empty()) return std::string(name);
    return Concat(name, ".", origin_);
  }

  // The name that an owner stands for: itself, less the zone's own name.
  std::string_view Trigger(std::string_view owner) {
    if (origin_ == zone_ && !owner.ends_with('.')) return owner;
    absolute_ = Absolute(owner);
    std::string_view name = absolute_;
    if (IsOneOf(name, {zone_})) return "@";
    if (name.size() > zone_.size() && !zone_.empty() &&
        absl::EndsWithIgnoreCase(absolute_, zone_) &&
        name[name.size() - zone_.size() - 1] == '.') {
      name.remove_suffix(zone_.size() + 1);
    }
    return name;
  }

  void ReadPolicy(std::string_view name, const Record& record) {
    if (IsOneOf(record.type, {"NS", "TXT"}))
      return sink_.Skip({"not a policy"});
    std::string_view target = record.data;
    ConsumeSuffix(target, ".");
    // A CNAME to the name itself is the old way to write rpz-passthru.
    const bool passes = IsOneOf(target, {"rpz-passthru", "rpz-tcp-only", name});
    if (ConsumeSuffix(name, ".rpz-ip")) {
      const std::string range = RangeOfTrigger(name);
      if (!url::ParseRange(range)) return sink_.Skip(kNotUnderstood);
      sink_.AddVerbatim(range,
                        {passes ? RuleKind::kException : RuleKind::kBlock});
    } else if (name.substr(name.rfind('.') + 1).starts_with("rpz-")) {
      sink_.Skip({"a policy on name servers or clients"});
    } else {
      policies_.Add(name, passes, sink_);
    }
  }

  Sink& sink_;
  Policies policies_;
  std::string origin_;
  std::string zone_;
  std::string owner_ = "@";
  std::string absolute_;
  bool in_parentheses_ = false;
};

absl::Status Read(Feed& feed) {
  Zone zone(feed.sink);
  URLSIEVE_TRY(ReadLines(
      feed, [&](std::string_view line) { return zone.ReadLine(line); }));
  return zone.Finish();
}

}  // namespace

const Format kRpz = {"rpz", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
