// Hosts files: an address that leads nowhere, and the names sent to it.
#include "feed/formats/hosts.h"

#include <map>

#include "feed/dns_names.h"
#include "feed/entry.h"
#include "feed/lines.h"
#include "feed/table.h"

namespace urlsieve::feed {
namespace {

// The address, if names follow it.
std::string_view AddressOf(std::string_view line) {
  line = TakeUntil(line, '#');
  const std::string_view address = TakeWord(line);
  const std::string_view name = TakeWord(line);
  const bool maps = IsNullAddress(address)
                        ? !name.empty() && !IsComment(name)
                        : IsHostName(name) && IsAddressEntry(address);
  return maps ? address : std::string_view();
}

// A real address to which most names are sent, such as a block page's.
std::string_view FindSinkhole(const Sample& sample) {
  std::map<std::string_view, size_t> counts;
  for (const std::string& line : sample.lines) {
    const std::string_view address = AddressOf(line);
    if (!address.empty() && 2 * ++counts[address] > sample.lines.size()) {
      return address;
    }
  }
  return {};
}

// A table may quote a hosts file in one of its cells.
bool StartsAsTable(const Sample& sample) {
  if (!AddressOf(sample.lines[0]).empty()) return false;
  const std::optional<TableFit> table = FindTable(sample);
  return table && table->certain;
}

bool Recognizes(const Sample& sample) {
  const auto blocks = [](auto& line) { return IsNullAddress(AddressOf(line)); };
  return sample.Mostly([](auto& line) { return !AddressOf(line).empty(); }) &&
         (std::ranges::any_of(sample.lines, blocks) ||
          !FindSinkhole(sample).empty()) &&
         !StartsAsTable(sample);
}

absl::Status Read(Feed& feed) {
  const std::string_view sinkhole = FindSinkhole(feed.sample);
  Sink& sink = feed.sink;
  return ReadLines(feed, [&](std::string_view line) {
    if (ReadHostsLine(line, sink, sinkhole)) return true;
    if (const std::string_view address = AddressOf(line); !address.empty()) {
      if (!feed.options.format.empty()) {
        return ReadHostsLine(line, sink, address);
      }
      sink.Skip({"gives a name a real address", true});
      return true;
    }
    // Lists get pasted together. An address alone has lost its names.
    const std::string_view entry = SoleEntry(line);
    if (entry.empty() || IsNullAddress(entry) || entry == sinkhole)
      return false;
    sink.Add(entry);
    return true;
  });
}

}  // namespace

bool ReadHostsLine(std::string_view line, Sink& sink,
                   std::string_view sinkhole) {
  std::string_view names = TakeUntil(line, '#');
  const std::string_view address = TakeWord(names);
  std::string_view name = TakeWord(names);
  if (name.empty() || IsComment(name) ||
      (address != sinkhole && !IsNullAddress(address))) {
    return false;
  }
  for (; !name.empty() && !IsComment(name); name = TakeWord(names)) {
    AddDnsName(name, sink);
  }
  return true;
}

const Format kHosts = {"hosts", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
