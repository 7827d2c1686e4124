#include "db/record.h"

#include "url/percent.h"

namespace urlsieve::db {

uint16_t Terms::Pack() const {
  return static_cast<int>(scope) << 9 | static_cast<int>(form) << 7 |
         static_cast<int>(kind) << 4 | (important ? 8 : 0) |
         static_cast<int>(hold) << 1 | (has_extra ? 1 : 0);
}

std::optional<Terms> Terms::Unpack(uint16_t number) {
  const Terms terms{static_cast<rule::Scope>(number >> 9),
                    static_cast<rule::Form>(number >> 7 & 3),
                    static_cast<RuleKind>(number >> 4 & 7),
                    (number & 8) != 0,
                    static_cast<rule::Hold>(number >> 1 & 3),
                    (number & 1) != 0};
  if (terms.scope > rule::Scope::kRange ||
      terms.kind > RuleKind::kWideException ||
      terms.hold > rule::Hold::kPrivateAddress) {
    return std::nullopt;
  }
  return terms;
}

// A first byte has a bit for each member that is there, in this order.
std::string Extra::Serialize() const {
  std::string out(1, '\0');
  int bit = 1;
  for (const std::string_view text :
       {before_anchor, after_anchor, details.threat, details.reference}) {
    if (!text.empty()) {
      out[0] |= bit;
      AppendSized(text, out);
    }
    bit *= 2;
  }
  for (const int64_t time : {details.first_seen, details.expires}) {
    if (time != 0) {
      out[0] |= bit;
      AppendVarint(time, out);
    }
    bit *= 2;
  }
  if (out[0] == 0) out.clear();
  return out;
}

std::optional<Extra> Extra::Parse(std::string_view bytes) {
  Extra extra;
  if (bytes.empty()) return extra;
  ByteReader in(bytes);
  int bits = in.Fixed<uint8_t>();
  for (std::string_view* text :
       {&extra.before_anchor, &extra.after_anchor, &extra.details.threat,
        &extra.details.reference}) {
    if (bits % 2 != 0) *text = in.Sized();
    bits /= 2;
  }
  for (int64_t* time : {&extra.details.first_seen, &extra.details.expires}) {
    if (bits % 2 != 0) *time = in.Varint();
    bits /= 2;
  }
  if (!in.ok()) return std::nullopt;
  return extra;
}

std::string_view TextToStore(const rule::Rule& rule, std::string& buffer) {
  if (rule.form == rule::Form::kSitePattern) return rule.Anchor();
  if (!rule.is_range()) return rule.text;
  buffer.clear();
  AppendRange(rule.range, buffer);
  return buffer;
}

Extra ExtraToStore(const rule::ListingView& listing) {
  const rule::Rule& rule = listing.rule;
  if (rule.form != rule::Form::kSitePattern) return {{}, {}, listing.details};
  const std::string_view anchor = rule.Anchor();
  const size_t start = anchor.data() - rule.text.data();
  return {rule.text.substr(0, start), rule.text.substr(start + anchor.size()),
          listing.details};
}

std::string_view KeyOf(std::string_view text, std::string& buffer) {
  if (!url::HasUpperCase(text)) return text;
  url::FoldCase(buffer.assign(text));
  return buffer;
}

bool ReadListing(const Record& record, std::string& buffer,
                 rule::ListingView& listing) {
  const Terms& terms = record.attributes->terms;
  // One by one: a copy of the whole would wait for each of these stores.
  listing.rule.text = record.text;
  listing.rule.scope = terms.scope;
  listing.rule.form = terms.form;
  listing.kind = terms.kind;
  listing.important = terms.important;
  listing.hold = terms.hold;
  if (terms.scope == rule::Scope::kRange) {
    ByteReader in(record.text);
    listing.rule = {{}, terms.scope, rule::Form::kLiteral, ReadRange(in)};
    if (!in.ok()) return false;
  }
  if (record.extra.empty()) return true;
  const std::optional<Extra> extra = Extra::Parse(record.extra);
  if (!extra) return false;
  listing.details = extra->details;
  if (listing.rule.form == rule::Form::kSitePattern) {
    listing.rule.text = buffer.assign(extra->before_anchor)
                            .append(record.text)
                            .append(extra->after_anchor);
  }
  return true;
}

void AppendRange(const url::AddressRange& range, std::string& out) {
  AppendFixed<uint8_t>(range.is_v6 ? 6 : 4, out);
  AppendFixed<uint8_t>(range.length, out);
  for (int bit = 0; bit < range.length; bit += 8) {
    AppendFixed(static_cast<uint8_t>(range.bits >> (120 - bit)), out);
  }
}

url::AddressRange ReadRange(ByteReader& in) {
  url::AddressRange range;
  range.is_v6 = in.Fixed<uint8_t>() == 6;
  range.length = in.Fixed<uint8_t>();
  if (range.length >= (range.is_v6 ? 128 : 32)) {
    in.Fail();
    return {};
  }
  for (int bit = 0; bit < range.length; bit += 8) {
    range.bits |= absl::uint128(in.Fixed<uint8_t>()) << (120 - bit);
  }
  return range;
}

}  // namespace urlsieve::db
