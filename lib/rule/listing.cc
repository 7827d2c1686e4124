#include "rule/listing.h"

#include <algorithm>

#include "url/private_addresses.h"

namespace urlsieve::rule {
namespace {

uint32_t SpelledOut(std::string_view text) {
  return text.size() - std::ranges::count(text, kWildcard);
}

bool IsAtLeastAsSpecific(const Rule& rule, const Rule& other) {
  const Specificity a = SpecificityOf(rule);
  const Specificity b = SpecificityOf(other);
  return a.host >= b.host && a.path >= b.path && a.query >= b.query;
}

}  // namespace

std::string_view ReasonFor(Hold hold) {
  if (hold == Hold::kNone) return "";
  return hold == Hold::kMajorSite ? "held back: a major site"
                                  : "held back: a private address";
}

Hold ListingView::HoldOn(std::string_view host) const {
  if (hold == Hold::kNone || !rule.is_range()) return hold;
  const std::optional<url::AddressRange> address = url::ParseHostAddress(host);
  return address && url::IsPrivate(*address) ? hold : Hold::kNone;
}

bool ListingView::IsWhollyHeld() const {
  return hold != Hold::kNone &&
         (!rule.is_range() || url::IsPrivate(rule.range));
}

Specificity SpecificityOf(const Rule& rule) {
  const Parts parts = rule.parts();
  const std::optional<url::AddressRange> addresses = rule.Addresses();
  return {addresses ? addresses->length : SpelledOut(parts.host),
          SpelledOut(parts.path),
          parts.query ? 1 + SpelledOut(*parts.query) : 0};
}

bool Overrides(const ListingView& allow, const ListingView& threat,
               bool same_feed) {
  switch (allow.kind) {
    case RuleKind::kProtect:
      return true;
    case RuleKind::kAllow:
      return IsAtLeastAsSpecific(allow.rule, threat.rule);
    case RuleKind::kWideException:
      return same_feed && (allow.important || !threat.important);
    case RuleKind::kException:
      return same_feed && IsAtLeastAsSpecific(allow.rule, threat.rule);
    case RuleKind::kBlock:
    case RuleKind::kLog:
      break;
  }
  return false;
}

void ListingView::CopyTo(Listing& copy, const std::string& feed_name) const {
  copy.rule.clear();
  rule.AppendTo(copy.rule);
  if (copy.feed != feed_name) copy.feed = feed_name;
  copy.action = kind;
  if (DetailsView::Of(copy.details) != details) copy.details = details.Copy();
  copy.overridden = false;
  copy.held_back = ReasonFor(hold);
}

}  // namespace urlsieve::rule

std::string_view urlsieve::RuleKindName(RuleKind kind) {
  constexpr std::string_view kNames[] = {"block", "allow",   "exception",
                                         "log",   "protect", "exception"};
  return kNames[static_cast<size_t>(kind)];
}
