// Suricata rules. One lists something if all that it asks for is a name, a URL
// or an address.
#include <charconv>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "base/hash_tables.h"
#include "base/status.h"
#include "feed/entry.h"
#include "feed/lines.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

bool Recognizes(const Sample& sample) {
  static const io::Regex kRule(
      R"(^(alert|drop|reject\w*|pass)\s+\S+\s.*\s(->|<>|=>)\s.*[(\\])");
  return !sample.lines.empty() && sample.lines[0].size() > 20 &&
         (kRule.Matches(sample.lines[0]) ||
          sample.Mostly([](auto& line) { return kRule.Matches(line); }));
}

// Takes an address or a port, or a list of them, off a rule's header.
std::string_view TakeOperand(std::string_view& rest) {
  rest.remove_prefix(kBlanks.Span(rest));
  if (!rest.starts_with('[') && !rest.starts_with("![")) return TakeWord(rest);
  size_t size = 0;
  for (int open = 0; size < rest.size();) {
    const char c = rest[size++];
    open += c == '[' ? 1 : 0;
    if (c == ']' && --open == 0) break;
  }
  const std::string_view list = rest.substr(0, size);
  rest.remove_prefix(size);
  return list;
}

bool IsLiteral(std::string_view addresses) {
  return addresses != "any" && !addresses.contains('$') &&
         !addresses.starts_with('!');
}

// Takes the text before the next semicolon that is not escaped.
std::string_view TakeOption(std::string_view& rest) {
  size_t end = rest.find(';');
  while (end != rest.npos && end > 0 && rest[end - 1] == '\\') {
    end = rest.find(';', end + 1);
  }
  const std::string_view option = rest.substr(0, end);
  rest.remove_prefix(std::min(option.size() + 1, rest.size()));
  return option.substr(kBlanks.Span(option));
}

// Undoes backslashes and "|2E 2E|".
void DecodeContent(std::string_view text, std::string& out) {
  static constexpr ByteSet kSpecial("\\|");
  out.clear();
  while (true) {
    const size_t plain = kSpecial.Find(text);
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (ConsumePrefix(text, "\\") && !text.empty()) {
      out += text[0];
      text.remove_prefix(1);
    } else if (ConsumePrefix(text, "|")) {
      for (auto hex = Trim(TakeUntil(text, '|')); hex.size() >= 2;) {
        uint8_t byte = 0;
        std::from_chars(hex.data(), hex.data() + 2, byte, 16);
        out += static_cast<char>(byte);
        hex = Trim(hex.substr(2));
      }
    } else {
      return;
    }
  }
}

// The name that bytes of a DNS message spell, each label after its size; or
// nothing.
std::string NameOnTheWire(std::string_view bytes) {
  ConsumeSuffix(bytes, std::string_view("\0", 1));
  std::string name;
  while (!bytes.empty()) {
    const size_t size = static_cast<uint8_t>(bytes[0]);
    if (size == 0 || size >= bytes.size()) return "";
    name.append(name.empty() ? "" : ".").append(bytes.substr(1, size));
    bytes.remove_prefix(1 + size);
  }
  return IsHostName(name) ? name : "";
}

enum class Buffer : uint8_t { kOther, kHost, kPath, kMethod };

struct Keyword {
  enum class Does : uint8_t {
    kNarrow,   // It asks for something that no rule of ours can.
    kNothing,  // Nothing to which name, URL or address is listed.
    kPlace,    // Where in a packet a content is.
    kContent,
    kMessage,
    kReference,
    kIgnoreCase,
    kSelectNext,  // The buffer of the contents after it.
    kSelectLast,  // The buffer of the content before it.
  };
  Does does = Does::kNarrow;
  Buffer buffer = Buffer::kOther;
};
using Does = Keyword::Does;

Keyword Classify(std::string_view name, std::string_view value) {
  static const auto kKeywords = [] {
    const std::pair<std::string_view, Keyword> groups[] = {
        {"sid rev classtype metadata flow depth endswith startswith bsize gid "
         "fast_pattern dotprefix isdataat priority target flags threshold tag "
         "to_lowercase",
         {Does::kNothing}},
        {"offset distance", {Does::kPlace}},
        {"content", {Does::kContent}},
        {"msg", {Does::kMessage}},
        {"reference", {Does::kReference}},
        {"nocase", {Does::kIgnoreCase}},
        {"dns.query dns_query dns.query.name tls.sni tls_sni http.host "
         "http.host.raw",
         {Does::kSelectNext, Buffer::kHost}},
        {"http.uri http.uri.raw", {Does::kSelectNext, Buffer::kPath}},
        {"http.method", {Does::kSelectNext, Buffer::kMethod}},
        {"http_host http_raw_host", {Does::kSelectLast, Buffer::kHost}},
        {"http_uri http_raw_uri", {Does::kSelectLast, Buffer::kPath}},
        {"http_method", {Does::kSelectLast, Buffer::kMethod}},
    };
    HashMap<std::string_view, Keyword> keywords;
    for (auto [names, keyword] : groups) {
      while (!names.empty()) keywords[TakeWord(names)] = keyword;
    }
    return keywords;
  }();
  const auto known = kKeywords.find(name);
  if (known != kKeywords.end()) return known->second;
  // Generators use such an expression to put the content at a label's start.
  const bool is_anchor =
      name == "pcre" && value.starts_with("\"/(^|") && value.ends_with("$/i\"");
  const bool is_neutral = name.empty() || is_anchor ||
                          (name == "flowbits" && value.starts_with("set,"));
  return {is_neutral ? Does::kNothing : Does::kNarrow};
}

class Rules {
 public:
  explicit Rules(Feed& feed) : feed_(feed) {}

  bool ReadLine(std::string_view line) {
    if (ConsumeSuffix(line, "\\")) {
      joined_ +=
          line.substr(0, kMaxUrlBytes - std::min(kMaxUrlBytes, joined_.size()));
      return true;
    }
    if (joined_.empty()) return ReadRule(line);
    return ReadRule(std::exchange(joined_, {}).append(line));
  }

  bool is_open() const { return !joined_.empty(); }

 private:
  struct Content {
    Buffer buffer;
    std::string_view text;
    bool any_case = false;
  };

  // Returns whether all options are understood.
  bool ReadOptions(std::string_view options, Finding& finding) {
    contents_.clear();
    names_.clear();
    values_.clear();
    has_place_ = false;
    Buffer buffer = Buffer::kOther;
    bool understood = true;
    while (!options.empty()) {
      std::string_view value = TakeOption(options);
      const std::string_view keyword = Trim(TakeUntil(value, ':'));
      value = Trim(value);
      if (!feed_.where.empty()) {
        names_.push_back(keyword);
        values_.push_back(Unquote(value));
      }
      const auto [does, selected] = Classify(keyword, value);
      if (does == Does::kContent) {
        contents_.push_back({buffer, Unquote(value)});
        understood &= value.starts_with('"');
      } else if (does == Does::kPlace) {
        has_place_ = true;
      } else if (does == Does::kMessage) {
        finding.details.threat = Unquote(value);
      } else if (does == Does::kReference) {
        ConsumePrefix(value, "url,");
        finding.details.reference = value;
      } else if (does == Does::kSelectNext) {
        buffer = selected;
      } else if (does == Does::kIgnoreCase && !contents_.empty()) {
        contents_.back().any_case = true;
      } else if (does == Does::kSelectLast && !contents_.empty()) {
        contents_.back().buffer = selected;
      } else {
        understood &= does == Does::kNothing;
      }
    }
    return understood;
  }

  bool ReadRule(std::string_view rule) {
    const size_t open = rule.find('(');
    if (open == rule.npos || !ConsumeSuffix(rule, ")") ||
        !Trim(rule).ends_with(';')) {
      return false;
    }
    std::string_view header = rule.substr(0, open);
    const std::string_view action = TakeWord(header);
    TakeWord(header);  // The protocol.
    const std::string_view source = TakeOperand(header);
    TakeOperand(header);  // Its port.
    if (!IsOneOf(TakeWord(header), {"->", "<>", "=>"})) return false;
    const std::string_view destination = TakeOperand(header);
    const bool is_dns = TakeOperand(header) == "53";

    Finding finding;
    const bool understood = ReadOptions(rule.substr(open + 1), finding);
    names_.emplace_back("action");
    values_.push_back(action);
    const size_t sides = IsLiteral(source) + IsLiteral(destination);
    const bool has_host =
        std::ranges::count(contents_, Buffer::kHost, &Content::buffer) > 0;
    if (!feed_.where.Selects(names_, values_)) {
      finding.skip = kNotSelected;
    } else if (action == "pass" && !feed_.options.overrides() &&
               !feed_.where.Overrules("action")) {
      finding.skip = kAllowed;
    } else if (understood && sides == 0 &&
               ((is_dns && FindQueriedName()) ||
                (has_host && !has_place_ && JoinContents()))) {
      finding.text = entry_;
    } else if (!has_host && sides == 0) {
      finding.skip = {"a signature on other fields than a host"};
    } else if (understood && sides == 1 && contents_.empty()) {
      TakeAddresses(IsLiteral(source) ? source : destination, finding);
      return true;
    } else {
      finding.skip = {"asks for more than a name, URL or address", true};
    }
    feed_.sink.Take(finding);
    return true;
  }

  void TakeAddresses(std::string_view list, Finding& finding) {
    static constexpr ByteSet kPunctuation("[], ");
    if (list.contains('!')) return feed_.sink.Skip(kNotUnderstood);
    for (list.remove_prefix(kPunctuation.Span(list)); !list.empty();
         list.remove_prefix(kPunctuation.Span(list))) {
      finding.text = list.substr(0, kPunctuation.Find(list));
      list.remove_prefix(finding.text.size());
      finding.skip = IsAddressEntry(finding.text) ? Reason() : kNotUnderstood;
      feed_.sink.Take(finding);
    }
  }

  // Sets entry_ if the contents are a name in a raw DNS query, and at most the
  // header that all ordinary queries have.
  bool FindQueriedName() {
    constexpr std::string_view kQueryHeader("\1\0\0\1\0\0\0\0\0\0", 10);
    entry_.clear();
    for (const Content& content : contents_) {
      DecodeContent(content.text, path_);
      if (path_ == kQueryHeader) continue;
      if (content.buffer != Buffer::kOther || !entry_.empty()) return false;
      entry_ = NameOnTheWire(path_);
      if (entry_.empty()) return false;
    }
    return !entry_.empty();
  }

  // Sets entry_ from one whole host, and one path if there is that.
  bool JoinContents() {
    entry_.clear();
    path_.clear();
    for (const auto& [buffer, text, any_case] : contents_) {
      if (buffer == Buffer::kMethod && text == "GET") continue;
      std::string& part = buffer == Buffer::kHost ? entry_ : path_;
      if (!part.empty() ||
          (buffer != Buffer::kHost && buffer != Buffer::kPath)) {
        return false;
      }
      DecodeContent(text, part);
      if (any_case) absl::AsciiStrToLower(&part);
    }
    if (entry_.starts_with('.')) entry_.erase(0, 1);
    if (!IsHostName(entry_) && !IsAddressEntry(entry_)) return false;
    if (path_.empty()) return true;
    // The scheme keeps a star literal, and the "?" a rule on "/" to that page.
    entry_ = Concat("http://", entry_, path_, path_ == "/" ? "?" : "");
    return path_.starts_with('/');
  }

  Feed& feed_;
  std::string joined_;  // The lines so far of a rule that goes on.
  std::vector<Content> contents_;
  bool has_place_ = false;
  std::vector<std::string_view> names_;
  std::vector<std::string_view> values_;
  std::string entry_;
  std::string path_;
};

absl::Status Read(Feed& feed) {
  Rules rules(feed);
  URLSIEVE_TRY(ReadLines(
      feed, [&](std::string_view line) { return rules.ReadLine(line); }));
  if (rules.is_open()) return CutShort(feed.sink.line_number());
  return absl::OkStatus();
}

}  // namespace

const Format kSuricata = {"suricata", Format::Shape::kRecords, Recognizes,
                          Read};

}  // namespace urlsieve::feed
