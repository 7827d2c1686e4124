#include "feed/known_tables.h"

#include <algorithm>

#include "base/strings.h"
#include "base/words.h"
#include "feed/addresses.h"
#include "feed/entry.h"
#include "feed/headings.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

using Columns = std::span<const Column>;

std::optional<size_t> Find(Columns columns, std::string_view names) {
  const auto column = std::ranges::find_if(
      columns, [names](auto& each) { return IsNamed(each.name, names); });
  if (column == columns.end()) return std::nullopt;
  return column - columns.begin();
}

// Defender's indicators, and Sentinel's templates and newer exports.
std::optional<Schema> Typed(Columns columns) {
  const auto type = Find(columns, "indicatortype observabletype observablekey");
  const auto value = Find(columns, "indicatorvalue observablevalue");
  if (!type || !value) return std::nullopt;
  return Schema{{}, {*value}, Schema::Join::kFirst, type, true};
}

// Sentinel's ThreatIntelligenceIndicator has a column for each type.
std::optional<Schema> Sentinel(Columns columns) {
  if (!Find(columns, "networkip networksourceip networkdestinationip") ||
      !Find(columns, "domainname")) {
    return std::nullopt;
  }
  Schema schema;
  for (const char* name :
       {"url", "domainname", "networkip", "networkdestinationip",
        "networksourceip", "networkcidrblock", "networkdestinationcidrblock",
        "networksourcecidrblock"}) {
    if (const auto column = Find(columns, name)) {
      schema.entries.push_back(*column);
    }
  }
  return schema;
}

// It has no header, but each row ends with the link to its tweet.
std::optional<Schema> TweetFeed(Columns columns) {
  if (columns.size() != 6 || !columns[5].name.empty()) return std::nullopt;
  static const io::Regex kTweet(R"(^https://(x|twitter)\.com/\w+/status/\d+$)");
  if (!std::ranges::all_of(columns[5].cells,
                           [](auto& cell) { return kTweet.Matches(cell); })) {
    return std::nullopt;
  }
  return Schema{{"date", "user", "type", "value", "tags", "tweet"},
                {3},
                Schema::Join::kFirst,
                2,
                true};
}

// With no header, two addresses are a range if every pair is one network.
bool AreNetworks(const Column& first, const Column& last) {
  for (size_t row = 0; row < first.cells.size(); ++row) {
    const std::vector<std::string> ranges =
        AddressSpellings(Concat(first.cells[row], "-", last.cells[row]));
    if (ranges.size() != 1 || ranges[0].find('/') == std::string::npos) {
      return false;
    }
  }
  return !first.cells.empty();
}

std::optional<Schema> Ranges(Columns columns) {
  const auto holds_addresses = [columns](std::optional<size_t> column) {
    return column &&
           std::ranges::any_of(columns[*column].cells, IsAddressEntry);
  };
  const auto first =
      Find(columns,
           "start begin first startip beginip firstip fromip ipstart ipfrom "
           "startaddress firstaddress rangestart iprangestart");
  const auto last = Find(columns,
                         "end last endip lastip toip ipend ipto endaddress "
                         "lastaddress rangeend iprangeend");
  if (holds_addresses(first) && holds_addresses(last)) {
    return Schema{{}, {*first, *last}, Schema::Join::kRange};
  }
  const auto network =
      Find(columns, "network netblock subnet start ip address");
  const auto length = Find(columns, "netmask mask prefix prefixlength cidr");
  if (holds_addresses(network) && length &&
      std::ranges::all_of(columns[*length].cells, [](std::string_view cell) {
        return cell.size() <= 4 || cell.starts_with("255.");
      })) {
    return Schema{{}, {*network, *length}, Schema::Join::kPrefix};
  }
  if (columns.size() > 1 && columns[0].name.empty() &&
      AreNetworks(columns[0], columns[1])) {
    return Schema{{}, {0, 1}, Schema::Join::kRange};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Schema> KnownSchema(Columns columns) {
  for (const auto recognize : {Typed, Sentinel, TweetFeed, Ranges}) {
    if (std::optional<Schema> schema = recognize(columns)) return schema;
  }
  return std::nullopt;
}

}  // namespace urlsieve::feed
