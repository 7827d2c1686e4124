// The configuration of dnsmasq.
#include "feed/formats/dnsmasq.h"

#include "base/status.h"
#include "feed/lines.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

// Any option but the three, when they have names.
bool IsSetting(std::string_view line) {
  static const io::Regex kSetting(
      R"(^([a-z]+(-[a-z]+)+(=|$)|(server|port|interface|domain|ipset|nftset|cname|user)=[^/]|(ipset|nftset)=))");
  return kSetting.Matches(line);
}

bool Recognizes(const Sample& sample) {
  const auto has_names = [](std::string_view line) {
    return line.starts_with("address=/") || line.starts_with("server=/") ||
           line.starts_with("local=/");
  };
  return std::ranges::any_of(sample.lines, has_names) &&
         sample.Mostly(
             [&](auto& line) { return has_names(line) || IsSetting(line); });
}

absl::Status Read(Feed& feed) {
  Zones zones(feed.sink);
  URLSIEVE_TRY(ReadLines(feed, [&](std::string_view line) {
    if (ReadDnsmasqLine(line, zones, feed.sink)) return true;
    if (!IsSetting(line)) return false;
    feed.sink.Skip({"a setting of the server"});
    return true;
  }));
  zones.Finish();
  return absl::OkStatus();
}

}  // namespace

bool ReadDnsmasqLine(std::string_view line, Zones& zones, Sink& sink) {
  const bool answers = ConsumePrefix(line, "address=/");
  if (!answers && !ConsumePrefix(line, "server=/") &&
      !ConsumePrefix(line, "local=/")) {
    return false;
  }
  line = TakeWord(line);
  const size_t slash = line.rfind('/');
  if (slash == line.npos || slash == 0) return false;
  const std::string_view target = line.substr(slash + 1);
  for (std::string_view names = line.substr(0, slash); !names.empty();) {
    const std::string_view name = TakeUntil(names, '/');
    if (answers || target.empty() || target == "0.0.0.0") {
      zones.Block(name);
    } else if (target == "#") {
      // The usual servers, which only an exception needs to name.
      AddZone(name, sink, {RuleKind::kException});
    } else {
      zones.Pass(name);
    }
  }
  return true;
}

const Format kDnsmasq = {"dnsmasq", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
