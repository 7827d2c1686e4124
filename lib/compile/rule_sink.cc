#include "compile/rule_sink.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/strings.h"
#include "db/rule.h"
#include "url/address.h"

namespace urlsieve {
namespace {

constexpr size_t kExamples = 100;
constexpr size_t kExampleBytes = 200;
constexpr uint32_t kMaxSections = 10'000;
constexpr uint64_t kRulesPerProgress = 1 << 16;

// Whether a rule takes in whole addresses that are private, or the machine's.
bool CoversLocalAddresses(const db::Rule& rule) {
  static const std::vector<url::AddressRange> kLocal = [] {
    std::vector<url::AddressRange> ranges;
    for (const char* range :
         {"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8",
          "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16", "::/127",
          "fc00::/7", "fe80::/10"}) {
      ranges.push_back(*url::ParseRange(range));
    }
    return ranges;
  }();
  const char last = rule.text.back();
  if (!absl::ascii_isdigit(last) && last != ']') return false;
  const std::optional<url::AddressRange> listed =
      rule.scope == db::Scope::kRange ? url::ParseRange(rule.text)
                                      : url::ParseHostAddress(rule.text);
  return listed && std::ranges::any_of(kLocal, [&](const auto& local) {
           return local.Contains(*listed) || listed->Contains(local);
         });
}

}  // namespace

uint32_t Collection::FeedNumber(const std::string& name) {
  const auto [place, is_new] = feed_numbers.try_emplace(name);
  if (is_new) place->second = writer.AddFeed(name);
  return place->second;
}

RuleSink::RuleSink(Collection& collection, FeedReport& report)
    : collection_(collection), report_(report), feed_name_(report.name) {}

void RuleSink::AddVerbatim(std::string_view entry,
                           const feed::Statement& statement) {
  if (failed()) return;
  absl::StatusOr<db::ParsedEntry> parsed = db::ParseEntry(entry, scratch_);
  if (!parsed.ok()) return Skip(FromAbsl(parsed.status().message()));
  SettleScope(*parsed);

  RuleKind rule_kind = RuleKind::kBlock;
  if (report_.allow) {
    rule_kind = RuleKind::kAllow;
  } else if (statement.kind == RuleKind::kException) {
    rule_kind = RuleKind::kException;
    ++exceptions_;
  } else if (CoversLocalAddresses(parsed->rule)) {
    Note(report_.warnings, "blocks private or local addresses");
  }
  if (!feed_) feed_ = collection_.FeedNumber(feed_name_);
  status_ = collection_.writer.Add(parsed->rule, rule_kind, *feed_);
  ++report_.read;
  if (++collection_.rules_read % kRulesPerProgress == 0 &&
      collection_.options.progress) {
    collection_.options.progress(report_.name, collection_.rules_read);
  }
}

void RuleSink::SettleScope(db::ParsedEntry& parsed) {
  db::Rule& rule = parsed.rule;
  if (parsed.narrowed_to_root_page) {
    Note(report_.narrowed,
         "names one file by #!, so covers the root page only");
  }
  if (parsed.whole_site &&
      collection_.suffixes.Contains(
          parsed.narrowed_to_root_page ? db::HostOf(rule.text) : rule.text)) {
    rule.scope = db::Scope::kHostOnly;
    Note(report_.narrowed, "a public suffix, so covers that one host only");
  } else if (rule.scope == db::Scope::kWildcard) {
    // A path says by itself that it is meant, if its host has a dot.
    const std::string_view host = db::HostOf(rule.text);
    const bool needs_mark = host.size() == rule.text.size()
                                ? collection_.suffixes.Contains(host)
                                : host.find('.') == host.npos;
    if (!needs_mark) {
      rule.scope = db::Scope::kDomain;
    } else if (host.size() == rule.text.size() && !report_.allow) {
      Note(report_.warnings, "covers every site under a public suffix");
    }
  }
}

void RuleSink::Skip(std::string_view reason) { Note(report_.skipped, reason); }

void RuleSink::StartSection() {
  if (++sections_ > kMaxSections) {
    status_ = absl::ResourceExhaustedError("over the limit of 10,000 sections");
  }
  feed_name_ = Concat(report_.name, "#", sections_);
  feed_.reset();
}

void RuleSink::Note(std::vector<Remark>& remarks, std::string_view reason) {
  auto remark = std::ranges::find(remarks, reason, &Remark::reason);
  if (remark == remarks.end()) {
    remark = remarks.insert(remark, {std::string(reason), 0, {}});
  }
  ++remark->count;
  std::vector<Remark::Example>& examples = remark->examples;
  const std::string_view text = line().substr(0, kExampleBytes);
  const bool repeats = !examples.empty() &&
                       examples.back().line == line_number() &&
                       examples.back().text == text;
  if (examples.size() < kExamples && !repeats) {
    examples.push_back({line_number(), std::string(text)});
  }
}

}  // namespace urlsieve
