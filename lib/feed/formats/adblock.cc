// Adblock lists, as uBlock Origin reads them. What a rule of ours cannot say is
// skipped, never widened.
#include "feed/formats/adblock.h"

#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "feed/entry.h"
#include "feed/formats/adblock_branches.h"
#include "feed/formats/adblock_pattern.h"
#include "feed/formats/hosts.h"
#include "feed/lines.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

struct Filter {
  bool exception = false;
  std::string_view pattern;
  std::string_view options;
  bool narrow = false;
  bool match_case = false;
  bool important = false;
  bool cancels = false;
};

// A filter is of use if it applies to opening a page, wherever one comes from.
void ReadOptions(Filter& filter) {
  bool names_types = false;
  bool names_pages = false;
  for (std::string_view list = filter.options; !list.empty();) {
    const std::string_view option = Trim(TakeUntil(list, ','));
    if (IsOneOf(option, {"all", "document", "doc"})) {
      names_pages = true;
    } else if (IsOneOf(option,
                       {"script", "image", "stylesheet", "css", "font", "media",
                        "object", "other", "ping", "popup", "subdocument",
                        "frame", "websocket", "xhr", "xmlhttprequest"})) {
      names_types = true;
    } else if (IsOneOf(option, {"match-case"})) {
      filter.match_case = true;
    } else if (IsOneOf(option, {"important"})) {
      filter.important = true;
    } else if (IsOneOf(option, {"badfilter"})) {
      filter.cancels = true;
    } else if (!option.starts_with("reason=")) {
      filter.narrow = true;
    }
  }
  filter.narrow |= names_types && !names_pages;
}

Filter ParseFilter(std::string_view line) {
  Filter filter;
  filter.exception = ConsumePrefix(line, "@@");
  filter.pattern = line;
  if (!line.contains('$') || (line[0] == '/' && line.back() == '/')) {
    return filter;
  }
  const size_t dollar = line.rfind('$');
  filter.pattern = line.substr(0, dollar);
  filter.options = line.substr(dollar + 1);
  ReadOptions(filter);
  return filter;
}

bool IsBareHost(std::string_view pattern) {
  return !pattern.empty() && absl::ascii_isalnum(pattern[0]) &&
         pattern.back() != '.' &&
         (IsHostName(pattern) || IsAddressEntry(pattern));
}

// The same for a filter and for the one that cancels it.
std::string Identity(const Filter& filter) {
  std::set<std::string> options;
  for (std::string_view list = filter.options; !list.empty();) {
    options.insert(absl::AsciiStrToLower(ToAbsl(Trim(TakeUntil(list, ',')))));
  }
  options.erase("badfilter");
  const bool bare = IsBareHost(filter.pattern);
  return Concat(filter.exception ? "@@" : "", bare ? "||" : "", filter.pattern,
                bare ? "^$" : "$", absl::StrJoin(options, ","));
}

bool IsHeader(std::string_view line) {
  if (!line.starts_with('[')) return false;
  static const io::Regex kHeader(R"(^\[(adblock|adguard|ublock).*\]$)");
  return kHeader.Matches(line);
}

bool IsCosmetic(std::string_view line) {
  if (!line.contains('#') && !line.contains("$$")) return false;
  static const io::Regex kCosmetic(R"(^[^/|@"!\s]*(#@?[?$%]*#|\$@?\$))");
  return kCosmetic.Matches(line);
}

bool EndsWithOptions(std::string_view line) {
  if (!line.contains('$')) return false;
  static const io::Regex kOptions(
      R"(\$~?(all|doc|document|[13]p|third-party|script|image|frame|popup|)"
      R"(important|badfilter|domain=[^,]+)(,[^$]*)?$)");
  return kOptions.Matches(line);
}

// Whether no other format has such a line.
bool IsTypical(std::string_view line) {
  return (line.starts_with("||") && !line.starts_with("|| ")) ||
         line.starts_with("@@") || line.starts_with("|http") ||
         (line.starts_with('!') && !line.starts_with("![")) || IsCosmetic(line);
}

bool Recognizes(const Sample& sample) {
  if (sample.lines.empty()) return false;
  const std::string_view first = sample.lines[0];
  if (IsHeader(first) || first.starts_with("! Title:")) return true;
  // A list of URLs may have "!" comments, but its "*" and "$" are no syntax.
  const auto is_filter = [](std::string_view line) {
    return IsTypical(line) || EndsWithOptions(line);
  };
  return std::ranges::any_of(sample.lines, is_filter) &&
         sample.Mostly([&](std::string_view line) {
           return is_filter(line) || IsBareHost(line) || line.ends_with('^');
         });
}

absl::Status Read(Feed& feed) {
  Sink& sink = feed.sink;
  AdblockFilters filters(sink);
  AdblockBranches branches;
  URLSIEVE_TRY(ReadLines(feed, [&](std::string_view line) {
    if (line.starts_with('!') && !line.starts_with("!#include ")) {
      branches.Read(line);
    } else if (!branches.taken()) {
      sink.Skip({"in an !#if branch that is not taken"});
    } else if (line.starts_with('!')) {
      sink.Skip({"includes another file, which is not read", true});
    } else if (IsCosmetic(line)) {
      sink.Skip({"a cosmetic rule"});
    } else if (IsTypical(line) || !kBlanks.AnyIn(line) ||
               EndsWithOptions(line)) {
      if (!IsHeader(line)) filters.Add(line);
    } else if (const std::string_view entry = SoleEntry(line); !entry.empty()) {
      filters.Add(entry);
    } else {
      return IsHeader(line) || ReadHostsLine(line, sink);
    }
    return true;
  }));
  if (branches.is_open()) return CutShort(sink.line_number());
  filters.Finish();
  return absl::OkStatus();
}

}  // namespace

void AdblockFilters::Add(std::string_view line) {
  const Filter filter = ParseFilter(line);
  if (filter.narrow) return sink_.Skip({"has options that narrow it"});
  if (filter.cancels) {
    cancelled_.insert(Identity(filter));
    return sink_.Skip({"cancels another filter"});
  }
  lines_.emplace_back(sink_.line_number(), store_.Keep(line));
}

void AdblockFilters::Finish() {
  std::array<std::string, 2> entries;
  for (const auto& [number, line] : lines_) {
    sink_.At(number, line);
    const Filter filter = ParseFilter(line);
    Statement statement = {
        filter.exception ? RuleKind::kWideException : RuleKind::kBlock,
        filter.important};
    if (!cancelled_.empty() && cancelled_.contains(Identity(filter))) {
      sink_.Skip({"cancelled by $badfilter"});
      continue;
    }
    if (IsBareHost(filter.pattern)) {
      sink_.Add(filter.pattern, statement);
      continue;
    }
    TranslateAdblockPattern(filter.pattern, filter.match_case, entries);
    if (entries[0].empty()) sink_.Skip({"a filter that no rule can say"});
    for (const std::string& entry : entries) {
      if (!entry.empty()) sink_.Add(entry, statement);
      statement.is_extra = true;
    }
  }
}

const Format kAdblock = {"adblock", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
