// Lists with an entry on each line, and notes with no defanging or markup.
#include "absl/strings/ascii.h"
#include "base/status.h"
#include "feed/document.h"
#include "feed/entry.h"
#include "feed/formats/adblock.h"
#include "feed/formats/dnsmasq.h"
#include "feed/formats/hosts.h"
#include "feed/lines.h"

namespace urlsieve::feed {
namespace {

bool Recognizes(const Sample&) { return true; }

// Lists get pasted together. These lines can be of one format only.
class PastedLines {
 public:
  explicit PastedLines(Feed& feed)
      : sink_(feed.sink),
        lists_addresses_(
            std::ranges::any_of(feed.sample.lines, IsAddressEntry) ||
            !feed.sample.Mostly(IsEntry)),
        filters_(sink_),
        zones_(sink_) {}

  bool Read(std::string_view line) {
    if (line.starts_with("||") || line.starts_with("@@|")) {
      filters_.Add(line);
      return true;
    }
    return line.starts_with('!') || ReadHosts(line) ||
           ReadDnsmasqLine(line, zones_, sink_);
  }

  void Finish() {
    filters_.Finish();
    zones_.Finish();
  }

 private:
  // In a list of addresses, a name after one is only a note.
  bool ReadHosts(std::string_view line) {
    if (!absl::ascii_isdigit(line[0]) && line[0] != ':') return false;
    std::string_view rest = line;
    const std::string_view address = TakeWord(rest);
    const bool is_sinkhole =
        !lists_addresses_ && IsHostName(Trim(rest)) && IsAddressEntry(address);
    return ReadHostsLine(line, sink_, is_sinkhole ? address : "");
  }

  Sink& sink_;
  const bool lists_addresses_;
  AdblockFilters filters_;
  Zones zones_;
};

absl::Status Read(Feed& feed) {
  const bool is_list =
      !feed.options.format.empty() || feed.sample.Mostly(StartsWithEntry);
  Document document(feed,
                    is_list ? Document::Genre::kList : Document::Genre::kNotes);
  PastedLines pasted(feed);
  URLSIEVE_TRY(ReadLines(feed, [&](std::string_view line) {
    if (!pasted.Read(line)) {
      const bool is_item = ConsumeBullet(line);
      document.ReadLine(
          line, is_item ? Document::Style::kBullet : Document::Style::kBare);
    }
    return true;
  }));
  pasted.Finish();
  return document.Finish();
}

}  // namespace

const Format kPlain = {"plain", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
