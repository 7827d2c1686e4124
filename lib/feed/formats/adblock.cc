// Adblock filters. What a rule of ours cannot say is skipped, never widened.
#include <string>

#include "absl/strings/ascii.h"
#include "base/words.h"
#include "feed/formats/adblock_pattern.h"
#include "feed/line_formats.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

struct Options {
  bool narrow = false;
  bool match_case = false;
  bool important = false;
};

// A filter is of use if it applies to opening a page, wherever one comes from.
Options ParseOptions(std::string_view list) {
  Options options;
  bool names_types = false;
  bool names_pages = false;
  while (!list.empty()) {
    const std::string_view option = Trim(TakeUntil(list, ','));
    if (IsOneOf(option, {"all", "document", "doc"})) {
      names_pages = true;
    } else if (IsOneOf(option,
                       {"script", "image", "stylesheet", "css", "font", "media",
                        "object", "other", "ping", "popup", "subdocument",
                        "frame", "websocket", "xhr", "xmlhttprequest"})) {
      names_types = true;
    } else if (IsOneOf(option, {"match-case"})) {
      options.match_case = true;
    } else if (IsOneOf(option, {"important"})) {
      options.important = true;
    } else if (!option.starts_with("reason=")) {
      options.narrow = true;
    }
  }
  options.narrow |= names_types && !names_pages;
  return options;
}

bool IsCosmetic(std::string_view line) {
  if (line.find('#') == line.npos && line.find("$$") == line.npos) return false;
  static const io::Regex kCosmetic(R"(^[^/|@"!\s]*(#@?[?$%]*#|\$@?\$))");
  return kCosmetic.Matches(line);
}

class Adblock : public LineFormat {
 public:
  std::string_view name() const override { return "adblock"; }

  bool IsSignature(std::string_view line) const override {
    if (!line.starts_with('[')) return false;
    static const io::Regex kHeader(R"(^\[(adblock|adguard|ublock).*\]$)");
    return kHeader.Matches(line);
  }

  bool Read(std::string_view line, Sink& sink) override {
    if (line.starts_with("||") || line.starts_with("@@") ||
        line.starts_with("|http")) {
      ReadFilter(line, sink);
    } else if (absl::ascii_isalnum(line[0]) && line.back() != '.' &&
               (IsHostName(line) || IsAddressEntry(line))) {
      sink.Add(line);
    } else if (IsCosmetic(line)) {
      sink.Skip("a cosmetic rule");
    } else {
      return line.starts_with('!') || IsSignature(line);
    }
    return true;
  }

  // ".ad." and "-ad.zip" match inside URLs, though a list could name hosts so.
  bool ReadInContext(std::string_view line, Sink& sink) override {
    static constexpr ByteSet kOperators("*^$|");
    if (kBlanks.AnyIn(line) ||
        (absl::ascii_isalnum(line[0]) && line.back() != '.' &&
         !kOperators.AnyIn(line))) {
      return false;
    }
    ReadFilter(line, sink);
    return true;
  }

 private:
  void ReadFilter(std::string_view filter, Sink& sink) {
    const bool exception = ConsumePrefix(filter, "@@");
    Options options;
    const size_t dollar = filter.rfind('$');
    if (dollar != filter.npos && !(filter[0] == '/' && filter.back() == '/')) {
      options = ParseOptions(filter.substr(dollar + 1));
      filter = filter.substr(0, dollar);
    }
    if (options.narrow) return sink.Skip("has options that narrow it");
    TranslateAdblockPattern(filter, options.match_case, entries_);
    if (entries_[0].empty()) return sink.Skip("a filter that no rule can say");
    for (const std::string& entry : entries_) {
      if (entry.empty()) continue;
      sink.Add(entry, {exception ? RuleKind::kWideException : RuleKind::kBlock,
                       options.important});
    }
  }

  std::array<std::string, 2> entries_;
};

}  // namespace

std::unique_ptr<LineFormat> NewAdblock() { return std::make_unique<Adblock>(); }

}  // namespace urlsieve::feed
