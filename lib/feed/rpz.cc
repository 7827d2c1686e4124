// DNS response policy zones, in the master file format of RFC 1035.
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/strings.h"
#include "base/words.h"
#include "feed/line_formats.h"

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

class Rpz : public LineFormat {
 public:
  std::string_view name() const override { return "rpz"; }

  bool Read(std::string_view line, Sink& sink) override {
    line = TakeUntil(line, ';');
    if (in_parentheses_) {
      in_parentheses_ = line.find(')') == line.npos;
      return true;
    }
    if (line.starts_with('$')) return ReadDirective(line);
    const Record record = ParseRecord(line);
    if (record.type.empty()) return false;
    if (IsOneOf(record.type, {"SOA"})) {
      zone_ = Absolute(record.owner);
      in_parentheses_ =
          line.find('(') != line.npos && line.find(')') == line.npos;
    } else if (!IsOneOf(record.type, {"NS", "TXT"}) && !record.owner.empty()) {
      ReadPolicy(record, sink);
    }
    return true;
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

  void ReadPolicy(const Record& record, Sink& sink) {
    const std::string_view name = Trigger(record.owner);
    if (name.substr(name.rfind('.') + 1).starts_with("rpz-")) {
      return sink.Skip("a policy on answers, servers or clients");
    }
    std::string_view target = record.data;
    ConsumeSuffix(target, ".");
    // A CNAME to the name itself is the old way to write rpz-passthru.
    if (!IsOneOf(target, {"rpz-passthru", "rpz-tcp-only", name})) {
      AddDnsName(name, sink);
    } else if (IsHostName(name)) {
      sink.AddVerbatim(Concat("=", name), {RuleKind::kException});
    } else {
      AddDnsName(name, sink, {RuleKind::kException});
    }
  }

  std::string origin_;
  std::string zone_;
  std::string absolute_;
  bool in_parentheses_ = false;
};

}  // namespace

std::unique_ptr<LineFormat> NewRpz() { return std::make_unique<Rpz>(); }

}  // namespace urlsieve::feed
