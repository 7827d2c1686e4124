// The configuration of Unbound.
#include "base/status.h"
#include "feed/dns_names.h"
#include "feed/lines.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

bool IsAttribute(std::string_view line) {
  static const io::Regex kAttribute(R"(^[a-z][a-z\d-]*:(\s|$))");
  return kAttribute.Matches(line);
}

bool Recognizes(const Sample& sample) {
  const auto is_local = [](std::string_view line) {
    return line.starts_with("local-zone:") || line.starts_with("local-data:");
  };
  return std::ranges::any_of(sample.lines, is_local) &&
         sample.Mostly(
             [&](auto& line) { return is_local(line) || IsAttribute(line); });
}

bool ReadZone(std::string_view rest, Zones& zones, Sink& sink) {
  const std::string_view zone = Unquote(TakeWord(rest));
  const std::string_view type = Unquote(TakeWord(rest));
  if (IsOneOf(type, {"always_nxdomain", "always_null", "always_refuse",
                     "always_deny", "always_nodata", "deny", "refuse", "static",
                     "redirect", "inform_deny", "inform_redirect"})) {
    zones.Block(zone);
  } else if (IsOneOf(type, {"always_transparent"})) {
    AddZone(zone, sink, {RuleKind::kException});
  } else if (IsOneOf(type, {"transparent", "typetransparent", "inform"})) {
    zones.Pass(zone);
  } else if (IsOneOf(type, {"nodefault", "noview", "block_a"})) {
    sink.Skip(kNotABlock);
  } else {
    return false;
  }
  return true;
}

bool ReadData(std::string_view rest, Zones& zones, Sink& sink) {
  rest = Trim(rest);
  if (!rest.starts_with('"') && !rest.starts_with('\'')) return false;
  const size_t end = rest.find(rest[0], 1);
  if (end == rest.npos) return false;
  std::string_view record = rest.substr(1, end - 1);
  const std::string_view owner = TakeWord(record);
  std::string_view word = TakeWord(record);
  while (!word.empty() && !IsOneOf(word, {"A", "AAAA"}))
    word = TakeWord(record);
  if (word.empty() || owner.find('.') >= owner.size() - 1) {
    sink.Skip(kNotABlock);
  } else {
    zones.Block(owner);
  }
  return true;
}

absl::Status Read(Feed& feed) {
  Zones zones(feed.sink);
  URLSIEVE_TRY(ReadLines(feed, [&](std::string_view line) {
    if (ConsumePrefix(line, "local-zone:")) {
      return ReadZone(line, zones, feed.sink);
    }
    if (ConsumePrefix(line, "local-data:")) {
      return ReadData(line, zones, feed.sink);
    }
    if (!IsAttribute(line)) return false;
    if (!line.ends_with(':')) feed.sink.Skip({"a setting of the server"});
    return true;
  }));
  zones.Finish();
  return absl::OkStatus();
}

}  // namespace

const Format kUnbound = {"unbound", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
