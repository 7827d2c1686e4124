#include "feed/details.h"

#include <algorithm>

#include "base/strings.h"
#include "base/words.h"
#include "feed/headings.h"

namespace urlsieve::feed {
namespace {

enum Detail : uint8_t { kThreat, kReference, kFirstSeen, kExpires, kBrand };

// By Detail, the best first, with no regard to case or punctuation.
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
constexpr std::string_view kNames[] = {
    "threat threatname malwareprintable malware malwarefamily family "
    "threattype threattypes classification title eventinfo category "
    "description tags",
    "reference references ref referenceurl urlhauslink phishdetailurl "
    "permalink reporturl reportlink sourceurl tweet",
    "firstseen firstseenutc firstseenat firstseendate dateadded dateaddedutc "
    "added addedat submissiontime detecteddate insertdate listingdate "
    "validfrom created createdat date timestamp",
    "expires expiresat expiry expirydate expiration expirationtime "
    "expirationdate expirationdatetime validuntil",
    "target",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

bool IsPlaceholder(std::string_view cell) {
  return IsOneOf(cell, {"", "-", "none", "null", "n/a", "unknown",
                        "unknown malware", "other"});
}

}  // namespace

bool DetailColumns::Wants(std::string_view name) {
  return std::ranges::any_of(
      kNames, [name](std::string_view names) { return IsNamed(name, names); });
}

DetailColumns::DetailColumns(std::span<const std::string> names,
                             const Where& where) {
  const auto find = [names](std::string_view wanted) -> size_t {
    const auto same = [wanted](auto& name) { return SameName(name, wanted); };
    return std::ranges::find_if(names, same) - names.begin();
  };
  is_phishing_ = find("phish_detail_url") < names.size();
  // MISP's categories, such as "Network activity", name no threat.
  const bool is_misp = find("to_ids") < names.size();
  for (size_t detail = 0; detail < columns_.size(); ++detail) {
    for (std::string_view rest = kNames[detail]; !rest.empty();) {
      const std::string_view name = TakeWord(rest);
      const size_t column = find(name);
      if (column == names.size() || (is_misp && name == "category")) continue;
      columns_[detail].push_back(column);
      outlives_expiry_ |= detail == kExpires && where.Overrules(name);
    }
  }
}

void DetailColumns::Read(std::span<const std::string_view> cells,
                         Finding& finding) {
  const auto value = [&](Detail detail) {
    for (const size_t column : columns_[detail]) {
      if (column < cells.size() && !IsPlaceholder(cells[column])) {
        return cells[column];
      }
    }
    return std::string_view();
  };
  finding.details = {value(kThreat), value(kReference), value(kFirstSeen),
                     value(kExpires)};
  finding.statement.outlives_expiry = outlives_expiry_;
  if (is_phishing_ && finding.details.threat.empty()) {
    const std::string_view brand = value(kBrand);
    threat_ = Concat("phishing", brand.empty() ? "" : ": ", brand);
    finding.details.threat = threat_;
  }
}

}  // namespace urlsieve::feed
