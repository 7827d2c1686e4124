#include "feed/details.h"

#include <algorithm>

#include "base/strings.h"
#include "base/words.h"
#include "feed/columns.h"
#include "io/date.h"

namespace urlsieve::feed {
namespace {

enum Detail : uint8_t { kThreat, kReference, kFirstSeen, kExpires, kBrand };

// By Detail, the best first, with no regard to case or punctuation.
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

std::string Squeezed(std::string_view name) {
  std::string letters = Normalize(name);
  std::erase(letters, ' ');
  return letters;
}

bool IsPlaceholder(std::string_view cell) {
  return IsOneOf(cell, {"", "-", "none", "null", "n/a", "unknown",
                        "unknown malware", "other"});
}

int64_t Seconds(std::string_view text, std::string_view if_ambiguous,
                std::string_view if_unreadable, std::string_view& warning) {
  const io::Date date = io::ReadDate(text);
  if (date.outcome == io::Date::Outcome::kAmbiguous) warning = if_ambiguous;
  if (date.outcome == io::Date::Outcome::kUnreadable) warning = if_unreadable;
  return date.seconds;
}

}  // namespace

void RecordDetails::Clear() {
  details_.threat.clear();
  details_.reference.clear();
  details_.first_seen = details_.expires = 0;
  first_seen_warning_ = expires_warning_ = {};
}

void RecordDetails::SetFirstSeen(std::string_view date) {
  details_.first_seen = Seconds(
      date, "an ambiguous first-seen date is left out; write it as YYYY-MM-DD",
      "an unreadable first-seen date is left out; write it as YYYY-MM-DD",
      first_seen_warning_);
}

void RecordDetails::SetExpires(std::string_view date) {
  details_.expires = Seconds(
      date,
      "an ambiguous expiry date, so it never expires; write it as YYYY-MM-DD",
      "an unreadable expiry date, so it never expires; write it as YYYY-MM-DD",
      expires_warning_);
}

const Details* RecordDetails::get() const {
  return details_ == Details() ? nullptr : &details_;
}

void RecordDetails::Warn(Sink& sink) const {
  if (!first_seen_warning_.empty()) sink.Warn(first_seen_warning_);
  if (!expires_warning_.empty()) sink.Warn(expires_warning_);
}

bool DetailColumns::Wants(std::string_view name) {
  const std::string word = Concat(" ", Squeezed(name), " ");
  return std::ranges::any_of(kNames, [&word](std::string_view names) {
    return Concat(" ", names, " ").find(word) != std::string::npos;
  });
}

DetailColumns::DetailColumns(std::span<const std::string> names,
                             size_t entry_column) {
  std::vector<std::string> words;
  for (const std::string& name : names) words.push_back(Squeezed(name));
  is_phishing_ = std::ranges::count(words, "phishdetailurl") > 0;
  // MISP's categories, such as "Network activity", name no threat.
  const bool is_misp = std::ranges::count(words, "toids") > 0;
  for (size_t detail = 0; detail < columns_.size(); ++detail) {
    for (std::string_view rest = kNames[detail]; !rest.empty();) {
      const std::string_view word = TakeWord(rest);
      const size_t column = std::ranges::find(words, word) - words.begin();
      if (column < words.size() && column != entry_column &&
          !(is_misp && word == "category")) {
        columns_[detail].push_back(column);
      }
    }
  }
}

void DetailColumns::Read(std::span<const std::string_view> cells,
                         RecordDetails& details) const {
  const auto value = [&](Detail detail) {
    for (const size_t column : columns_[detail]) {
      if (column < cells.size() && !IsPlaceholder(cells[column])) {
        return cells[column];
      }
    }
    return std::string_view();
  };
  details.Clear();
  details.SetThreat(value(kThreat));
  if (is_phishing_ && value(kThreat).empty()) {
    const std::string_view brand = value(kBrand);
    details.SetThreat(Concat("phishing", brand.empty() ? "" : ": ", brand));
  }
  details.SetReference(value(kReference));
  details.SetFirstSeen(value(kFirstSeen));
  details.SetExpires(value(kExpires));
}

}  // namespace urlsieve::feed
