#include "compile/export/rules.h"

#include <map>
#include <string>
#include <vector>

#include "base/strings.h"
#include "base/time.h"
#include "feed/formats/rules.h"
#include "url/percent.h"

namespace urlsieve::exporting {
namespace {

bool IsException(RuleKind kind) {
  return kind == RuleKind::kException || kind == RuleKind::kWideException;
}

// Rules that override come back as exceptions: a feed that imitated this format
// could otherwise undo all other feeds.
void SetLine(const rule::ListingView& listing, std::string& line) {
  const RuleKind kind = listing.kind;
  line = rule::IsThreat(kind) ? "" : feed::kRulesException;
  listing.rule.AppendTo(line);
  const auto add_word = [&line](bool holds, std::string_view word) {
    if (holds) line.append(1, feed::kRulesSeparator).append(word);
  };
  add_word(kind == RuleKind::kLog, feed::kRulesLog);
  add_word(kind == RuleKind::kProtect || kind == RuleKind::kWideException,
           feed::kRulesWide);
  add_word(listing.important || kind == RuleKind::kProtect,
           feed::kRulesImportant);
  add_word(listing.hold != rule::Hold::kNone, feed::kRulesHeldBack);
  if (listing.details.empty()) return;
  const auto add_value = [&line](std::string_view name,
                                 std::string_view value) {
    static constexpr url::Escaper kEscaper("");
    if (value.empty()) return;
    kEscaper.Append(value, line.append(1, feed::kRulesSeparator).append(name));
  };
  add_value(feed::kRulesThreat, listing.details.threat);
  add_value(feed::kRulesReference, listing.details.reference);
  add_value(feed::kRulesFirstSeen, FormatTime(listing.details.first_seen));
  add_value(feed::kRulesExpires, FormatTime(listing.details.expires));
}

// An exception speaks for one feed, so each feed that has any gets a section.
// For each feed, the sections that its exceptions apply in.
std::vector<std::vector<uint32_t>> FindSections(const DatabaseInfo& info,
                                                const ListingList& listings) {
  std::vector<bool> has_exception(info.feeds.size());
  for (size_t i = 0; i < listings.size(); ++i) {
    if (IsException(listings[i].kind)) has_exception[listings[i].feed] = true;
  }
  std::vector<std::vector<uint32_t>> sections(info.feeds.size());
  for (uint32_t feed = 0; feed < info.feeds.size(); ++feed) {
    const std::optional<uint32_t> whole = info.feeds[feed].section_of;
    const bool inherits = whole && has_exception[*whole];
    if (has_exception[feed] || inherits) {
      sections[feed].insert(sections[feed].begin(), feed);
    }
    if (inherits) sections[*whole].push_back(feed);
  }
  return sections;
}

}  // namespace

ExportReport WriteRules(const DatabaseInfo& info, const ListingList& listings,
                        Lines& lines) {
  const std::vector<std::vector<uint32_t>> sections =
      FindSections(info, listings);
  std::string line;
  std::string last;
  const auto write_line = [&](size_t index) {
    SetLine(listings[index], line);
    if (line != last) lines.Add(line);
    last.swap(line);
  };
  lines.Add(feed::kRulesSignature);
  std::map<uint32_t, std::vector<uint32_t>> later;
  for (size_t i = 0; i < listings.size(); ++i) {
    const rule::ListingView listing = listings[i];
    const std::vector<uint32_t>& own = sections[listing.feed];
    if (IsException(listing.kind)) {
      for (const uint32_t section : own) later[section].push_back(i);
    } else if (rule::IsThreat(listing.kind) && !own.empty()) {
      later[listing.feed].push_back(i);
    } else {
      write_line(i);
    }
  }
  for (const auto& [section, indexes] : later) {
    lines.Add(last = feed::kRulesSection);
    for (const uint32_t index : indexes) write_line(index);
  }
  lines.Flush();
  return {.exported = info.block_rules + info.log_rules};
}

}  // namespace urlsieve::exporting
