// Adblock filters. What a rule of ours cannot say is skipped, never widened.
#include <string>

#include "absl/strings/ascii.h"
#include "base/words.h"
#include "feed/line_formats.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

constexpr std::string_view kIsPattern = "a pattern, not a name or URL";

struct Options {
  bool narrow = false;
  bool match_case = false;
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
    } else if (!IsOneOf(option, {"important"}) &&
               !option.starts_with("reason=")) {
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
    if (filter.find('$') != filter.npos) {
      const size_t dollar = filter.rfind('$');
      options = ParseOptions(filter.substr(dollar + 1));
      filter = filter.substr(0, dollar);
    }
    if (options.narrow) return sink.Skip("has options that narrow it");
    if (!Translate(filter)) return sink.Skip(kIsPattern);
    if (!options.match_case) absl::AsciiStrToLower(&entry_);
    sink.Add(entry_, {exception ? RuleKind::kException : RuleKind::kBlock});
  }

  // Leaves in entry_ what the filter's pattern lists, if a rule can say that.
  bool Translate(std::string_view pattern) {
    const bool any_subdomain = ConsumePrefix(pattern, "||");
    const bool at_start = !any_subdomain && ConsumePrefix(pattern, "|");
    const bool had_scheme =
        !any_subdomain &&
        (ConsumePrefix(pattern, "https://") ||
         ConsumePrefix(pattern, "http://") || ConsumePrefix(pattern, "://"));
    bool at_end = ConsumeSuffix(pattern, "|");
    const bool at_separator = ConsumeSuffix(pattern, "^");
    at_end &= !at_separator;
    pattern = Trim(pattern);

    static constexpr ByteSet kOperators("*^|#");
    static constexpr ByteSet kHostEnds("/?:");
    const size_t host_size = pattern.starts_with('[') ? pattern.find(']') + 1
                                                      : kHostEnds.Find(pattern);
    const std::string_view host = pattern.substr(0, host_size);
    const bool has_path = pattern.find_first_of("/?", host_size) != host.npos;
    // "||ads." is any name that starts so, and "||ad" any label.
    const bool whole_host =
        at_separator || at_end || host_size < pattern.size();
    const bool dotted = host.find('.') != host.npos || host.starts_with('[');
    if (host.empty() || kOperators.AnyIn(pattern) || host[0] == '.' ||
        (!whole_host && (!dotted || host.back() == '.')) ||
        (!any_subdomain && !had_scheme &&
         !(absl::ascii_isalnum(host[0]) && dotted && whole_host))) {
      return false;
    }

    // The scheme keeps "192.0.2.0/24" from reading as a range.
    const bool one_host = at_start || had_scheme;
    const bool address = !IsHostName(host) && IsAddressEntry(host);
    if (address) {
      entry_ = has_path ? "http://" : "";
    } else {
      entry_ = one_host ? "=" : any_subdomain ? "*." : "";
    }
    entry_ += pattern;
    if (at_end && has_path && pattern.find('?') == pattern.npos) entry_ += '?';
    return IsEntry(entry_);
  }

  std::string entry_;
};

}  // namespace

std::unique_ptr<LineFormat> NewAdblock() { return std::make_unique<Adblock>(); }

}  // namespace urlsieve::feed
