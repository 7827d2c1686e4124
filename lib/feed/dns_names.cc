#include "feed/dns_names.h"

#include <functional>

#include "absl/strings/ascii.h"
#include "base/hash_tables.h"
#include "base/words.h"
#include "feed/entry.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

bool IsLocalName(std::string_view name) {
  return !name.contains('.') || name.ends_with(".arpa") ||
         name.ends_with(".localdomain") || name.ends_with(".localdomain4") ||
         name.ends_with(".localdomain6");
}

bool IsTopLevelDomain(std::string_view zone) {
  return !zone.empty() && !zone.contains('.') && absl::ascii_isalpha(zone[0]) &&
         !IsOneOf(zone, {"lan", "local", "localhost", "localdomain", "home",
                         "internal", "intranet", "corp", "private", "arpa"});
}

}  // namespace

bool IsNullAddress(std::string_view address) {
  if (address == "0.0.0.0" || address == "127.0.0.1") return true;
  static const io::Regex kNull(
      R"(^(0|(0|127|255)(\.\d+){3}|[0:]*:[01]?|f[ef][\da-f]{2}:[\w:%]*)$)");
  return kNull.Matches(address);
}

void AddDnsName(std::string_view name, Sink& sink, const Statement& statement) {
  ConsumeSuffix(name, ".");
  const bool wildcard = name.starts_with("*.") || name.starts_with('.');
  if (wildcard ? IsEntry(name) && !name.contains('/')
               : IsHostName(name) && !IsLocalName(name)) {
    sink.AddVerbatim(name, statement);
  } else if (IsLocalName(name) || IsNullAddress(name)) {
    sink.Skip({"a local name"});
  } else if (IsDefanged(name) && IsEntry(name)) {
    sink.Add(name, statement);
  } else {
    sink.Skip({"not a host name", true});
  }
}

void AddZone(std::string_view zone, Sink& sink, const Statement& statement) {
  ConsumeSuffix(zone, ".");
  if (!IsTopLevelDomain(zone)) return AddDnsName(zone, sink, statement);
  AddDnsName(Concat("*.", zone), sink, statement);
}

void Zones::Block(std::string_view zone) {
  blocked_.push_back(Hash(zone));
  AddZone(zone, sink_);
}

void Zones::Pass(std::string_view zone) {
  passed_.push_back(
      {sink_.line_number(), std::string(sink_.line()), std::string(zone)});
}

void Zones::Finish() {
  if (passed_.empty()) return;
  const HashSet<uint64_t> blocked(blocked_.begin(), blocked_.end());
  for (const auto& [line, text, zone] : passed_) {
    sink_.At(line, text);
    std::string_view above = zone;
    while (!above.empty() && !blocked.contains(Hash(above))) {
      TakeUntil(above, '.');
    }
    if (above.empty() || above.size() == zone.size()) {
      sink_.Skip(kNotABlock);
    } else {
      AddZone(zone, sink_, {RuleKind::kException});
    }
  }
}

uint64_t Zones::Hash(std::string_view zone) {
  ConsumePrefix(zone, "*");
  ConsumePrefix(zone, ".");
  ConsumeSuffix(zone, ".");
  absl::AsciiStrToLower(&lower_.assign(zone));
  return std::hash<std::string>()(lower_);
}

}  // namespace urlsieve::feed
