#include "compile/rule_sink.h"

#include <unicode/utf8.h>

#include <algorithm>

#include "base/strings.h"
#include "feed/entry.h"
#include "feed/reasons.h"
#include "rule/parse.h"

namespace urlsieve {
namespace {

constexpr size_t kExamples = 100;
constexpr size_t kExampleBytes = 200;
constexpr uint32_t kMaxSections = 10'000;
constexpr uint64_t kRulesPerProgress = 1 << 16;
constexpr size_t kMaxThreatBytes = 256;
constexpr size_t kMaxReferenceBytes = 2048;

bool IsListOrTable(std::string_view format) {
  return format == "plain" || format == "csv" || format == "rules";
}

rule::Hold HoldFor(Danger danger) {
  return danger == Danger::kPrivateAddress ? rule::Hold::kPrivateAddress
                                           : rule::Hold::kMajorSite;
}

// Whether it is not UTF-8, or has what a decoder puts for a byte that it lacks.
bool HasUndecodedBytes(std::string_view text) {
  for (size_t i = 0; i < text.size();) {
    UChar32 code = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the macro is ICU's.
    U8_NEXT_OR_FFFD(text, i, text.size(), code);
    if (code == 0xFFFD || code == 0x1A) return true;
  }
  return false;
}

bool HasBracketInHost(const rule::Rule& rule) {
  const std::string_view host = rule::HostOf(rule.text);
  return !rule.is_pattern() && (host.contains("%5B") || host.contains("%5D"));
}

}  // namespace

uint32_t Collection::FeedNumber(const std::string& name,
                                const FeedReport& report) {
  const auto [place, is_new] = feed_numbers.try_emplace(name);
  if (is_new) {
    place->second = writer.AddFeed(name);
    writer.info().feeds.back().role = report.role;
    writer.info().feeds.back().trusted = true;  // Until a part of it is not.
  }
  return place->second;
}

RuleSink::RuleSink(Collection& collection, FeedReport& report,
                   const FeedOptions& feed)
    : collection_(collection),
      report_(report),
      is_downloaded_(feed.is_downloaded),
      bad_encoding_(Concat("its host is not valid ",
                           feed.encoding.empty() ? "UTF-8" : feed.encoding,
                           "; name the feed's encoding with --encoding")) {}

void RuleSink::AddVerbatim(std::string_view entry,
                           const feed::Statement& statement) {
  if (failed()) return;
  has_defanged_ |= statement.was_defanged;
  const bool is_extra = statement.is_extra;
  const auto skip = [this, is_extra](const feed::Reason& reason) {
    if (!is_extra) Skip(reason);
  };
  const absl::StatusOr<rule::Parsed> parsed = rule::Parse(
      entry,
      [this](std::string_view name) {
        return collection_.suffixes.Contains(name);
      },
      scratch_);
  if (!parsed.ok()) return skip({FromAbsl(parsed.status().message())});
  // A host that cannot be keeps its bytes, escaped.
  if (parsed->rule.text.contains('%')) {
    if (HasUndecodedBytes(feed::Front(entry)))
      return skip({bad_encoding_, true});
    if (HasBracketInHost(parsed->rule)) {
      return skip(
          {"its host has a broken defanging mark or a placeholder", true});
    }
  }
  if (statement.may_be_word &&
      !collection_.suffixes.HasKnownTopLevel(parsed->rule.text)) {
    return skip({"looks like a name, but ends in no top-level domain", true});
  }
  const bool has_expired = statement.details.HasExpired(collection_.now);
  // A rule that is added by itself has no source, and is kept as it is given.
  if (has_expired && !statement.outlives_expiry && !report_.source.empty()) {
    expired_ += is_extra ? 0 : 1;
    return skip(feed::kExpired);
  }
  if (!is_extra) last_entry_ = entry;
  if (parsed->narrowing == rule::Narrowing::kRootPage) {
    Note(report_.narrowed,
         "names one file by #!, so covers the root page only");
  } else if (parsed->narrowing == rule::Narrowing::kPublicSuffix) {
    Note(report_.narrowed, "a public suffix, so covers that one host only");
  }
  ++entries_;

  rule::ListingView listing{parsed->rule, KindOf(statement)};
  listing.feed = FeedNumber();
  listing.important = statement.important && rule::IsThreat(report_.role);
  listing.details = statement.details;
  CutToLimits(listing.details);
  if (has_expired && statement.outlives_expiry) listing.details.expires = 0;
  const bool is_threat = rule::IsThreat(listing.kind);
  const Danger danger = is_threat || listing.rule.is_siteless()
                            ? DangerOf(listing.rule)
                            : Danger::kNone;
  if (statement.held_back && is_threat) listing.hold = HoldFor(danger);
  if (danger == Danger::kNone) {
    Take(danger, listing, is_extra);
    if (statement.id == 0) return;
    revocable_.push_back({collection_.writer.last_added(), is_extra,
                          statement.id, line_number(),
                          revocable_lines_.Keep(line())});
    return;
  }
  if (report_.trusted && statement.id == 0)
    return Take(danger, listing, is_extra);
  if (danger == Danger::kNoSite && !report_.trusted && !MayBeTyped()) {
    return Distrust(danger, listing, is_extra);
  }
  if (danger == Danger::kMajorSite) major_sites_.Add(listing.rule);
  deferred_.push_back({danger, listing, std::string(listing.rule.text),
                       listing.details.Copy(), is_extra, statement.id,
                       line_number(),
                       std::string(line().substr(0, kExampleBytes))});
}

RuleKind RuleSink::KindOf(const feed::Statement& statement) const {
  const bool role_decides =
      !rule::IsThreat(report_.role) || statement.kind == RuleKind::kBlock;
  return role_decides ? report_.role : statement.kind;
}

void RuleSink::CutToLimits(rule::DetailsView& details) {
  if (details.threat.size() > kMaxThreatBytes) {
    details.threat = details.threat.substr(0, kMaxThreatBytes);
    Warn("its threat is cut at 256 bytes");
  }
  if (details.reference.size() > kMaxReferenceBytes) {
    details.reference = details.reference.substr(0, kMaxReferenceBytes);
    Warn("its reference is cut at 2 KiB");
  }
}

bool RuleSink::MayBeTyped() const {
  return entries_ < kTypedListLimit && skips_ < kTypedListLimit &&
         !has_defanged_;
}

absl::Status RuleSink::Finish(bool ends_whole) {
  report_.trusted |= !is_downloaded_ && IsListOrTable(report_.format) &&
                     (MayBeTyped() || major_sites_.CoversMost());
  if (!revoked_.empty() && !failed()) RemoveRevoked();
  for (Deferred& item : deferred_) {
    if (failed()) break;
    At(item.line_number, item.line);
    item.listing.rule.text = item.text;
    item.listing.details = rule::DetailsView::Of(item.details);
    if (revoked_.contains(item.id)) {
      if (!item.is_extra) Skip(feed::kRevoked);
    } else if (report_.trusted) {
      Take(item.danger, item.listing, item.is_extra);
    } else {
      Distrust(item.danger, item.listing, item.is_extra);
    }
  }
  report_.read += read_;
  report_.records += read_ + skips_;
  if (entries_ == 0 && report_.format.empty()) return status_;
  const uint32_t number = collection_.FeedNumber(report_.name, report_);
  FeedInfo& facts = collection_.writer.info().feeds[number];
  if (facts.format.empty()) facts.format = report_.format;
  facts.trusted &= report_.trusted;
  facts.skipped += skips_;
  facts.ends_with_line_end = ends_whole;
  FeedNotes& notes = collection_.notes[report_.name];
  notes.expired += expired_;
  notes.last_entry = ends_whole ? "" : last_entry_;
  return status_;
}

void RuleSink::RemoveRevoked() {
  for (const Revocable& item : revocable_) {
    if (!revoked_.contains(item.id)) continue;
    db::Writer::Remove(item.listing);
    --collection_.rules_read;
    if (item.is_extra) continue;
    --read_;
    At(item.line_number, item.line);
    Skip(feed::kRevoked);
  }
}

void RuleSink::Distrust(Danger danger, rule::ListingView listing,
                        bool is_extra) {
  if (danger == Danger::kNoSite) {
    if (!is_extra) Skip({"a pattern that names no site, which needs --trust"});
    return;
  }
  if (danger == Danger::kMuchOfTheWeb) {
    status_ = absl::FailedPreconditionError(
        Concat("line ", line_number(), ": ", listing.rule.ToString(),
               " covers much of the web (--trust accepts that)"));
    return;
  }
  listing.hold = HoldFor(danger);
  Take(danger, listing, is_extra);
}

void RuleSink::Take(Danger danger, const rule::ListingView& listing,
                    bool is_extra) {
  if (listing.hold != rule::Hold::kNone) {
    const auto [text, is_new] = held_.insert(listing.rule.ToString());
    if (is_new) {
      report_.held_back.push_back(
          {*text, rule::ReasonFor(listing.hold), line_number()});
    }
  } else if (danger == Danger::kPrivateAddress) {
    Warn("covers private addresses");
  } else if (listing.rule.scope == rule::Scope::kSuffix &&
             listing.rule.IsWholeHost() && rule::IsThreat(listing.kind)) {
    Warn("covers every site under a public suffix");
  }
  status_ = collection_.writer.Add(listing);
  if (!is_extra) {
    ++read_;
    exceptions_ += listing.kind == RuleKind::kException ||
                   listing.kind == RuleKind::kWideException;
  }
  if (++collection_.rules_read % kRulesPerProgress == 0 &&
      collection_.options.progress) {
    collection_.options.progress(report_.name, collection_.rules_read);
  }
}

void RuleSink::Skip(const feed::Reason& reason) {
  ++skips_;
  if (reason.not_understood && not_understood_++ == 0) {
    first_not_understood_ = Concat("line ", line_number(), ": ", reason.text);
  }
  Note(report_.skipped, reason.text);
  if (const auto& on_reject = collection_.options.on_reject) {
    on_reject({report_.source, line_number(), reason.text, line()});
  }
}

absl::Status RuleSink::CheckUnderstood() const {
  if (not_understood_ <= read_ + expired_) return absl::OkStatus();
  return absl::InvalidArgumentError(Concat(
      "as ", report_.format,
      ", most of its entries are not understood: ", not_understood_, " of ",
      not_understood_ + read_ + expired_, " (", first_not_understood_,
      "); choose with --format, or --accept-unread accepts that"));
}

void RuleSink::Warn(std::string_view reason) { Note(report_.warnings, reason); }

void RuleSink::StartSection() {
  if (++sections_ > kMaxSections) {
    status_ = absl::ResourceExhaustedError("over the limit of 10,000 sections");
  }
  feed_.reset();
}

uint32_t RuleSink::FeedNumber() {
  if (feed_) return *feed_;
  feed_ = collection_.FeedNumber(report_.name, report_);
  if (sections_ > 1) {
    const uint32_t whole = *feed_;
    feed_ =
        collection_.FeedNumber(Concat(report_.name, "#", sections_), report_);
    FeedInfo& facts = collection_.writer.info().feeds[*feed_];
    facts.section_of = whole;
    facts.trusted = false;  // Its feed's facts tell.
  }
  return *feed_;
}

void RuleSink::Note(std::vector<Remark>& remarks, std::string_view reason) {
  auto remark = std::ranges::find(remarks, reason, &Remark::reason);
  if (remark == remarks.end()) {
    remark = remarks.insert(remark, {std::string(reason), 0, {}});
  }
  ++remark->count;
  std::vector<Remark::Example>& examples = remark->examples;
  const std::string_view text = line().substr(0, kExampleBytes);
  const bool repeats = !examples.empty() &&
                       examples.back().line == line_number() &&
                       examples.back().text == text;
  if (examples.size() < kExamples && !repeats) {
    examples.push_back({line_number(), std::string(text)});
  }
}

}  // namespace urlsieve
