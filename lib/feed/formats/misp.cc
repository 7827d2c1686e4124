// MISP events, alone or as the answer to a search.
#include <utility>

#include "base/status.h"
#include "base/words.h"
#include "feed/entry.h"
#include "feed/format.h"
#include "feed/formats/json.h"
#include "feed/held_findings.h"
#include "feed/members.h"
#include "feed/reasons.h"
#include "io/json.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

using Token = io::TreeReader::Token;

bool Recognizes(const Sample& sample) {
  if (!StartsAsJson(sample)) return false;
  static const io::Regex kMisp(
      R"re((?-i)"Event"\s*:\s*\{|"Attribute"\s*:\s*\[)re");
  return kMisp.Matches(sample.head);
}

// How many halves of a value of this type are entries. MISP's "link" is a
// citation.
size_t EntriesIn(std::string_view type) {
  if (type == "domain|ip") return 2;
  return IsOneOf(type, {"domain", "hostname", "url", "uri", "ip-dst", "ip-src",
                        "ip-dst|port", "ip-src|port", "hostname|port"})
             ? 1
             : 0;
}

class Events {
 public:
  explicit Events(Feed& feed)
      : feed_(feed),
        json_(feed.text),
        keeps_deleted_(feed.where.Overrules("deleted")),
        needs_to_ids_(!feed.options.overrides() &&
                      !feed.where.Overrules("to_ids")) {}

  absl::Status Read() {
    for (Token token; (token = json_.Next()) != Token::kEnd;) {
      ReadContainer(token);
      held_.Deliver(feed_.sink);
    }
    return json_.status();
  }

 private:
  // An event, one of its objects, or what wraps them. Its own members may come
  // after its attributes.
  void ReadContainer(Token opener) {
    if (opener == Token::kScalar) return;
    const size_t first = held_.size();
    std::string info;
    std::string date;
    bool deleted = false;
    for (Token token; (token = json_.Next()) != Token::kEnd;) {
      const std::string_view key = json_.key();
      if (token == Token::kScalar) {
        if (key == "info") info = json_.text();
        if (key == "date") date = json_.text();
        if (key == "deleted") deleted = !keeps_deleted_ && IsOn(json_.text());
      } else if (key == "Attribute" || key == "ShadowAttribute") {
        event_ = {.threat = info, .first_seen = date};
        ReadAttributes(token, /*proposed=*/key != "Attribute");
      } else if (IsOneOf(key, {"", "response", "Event", "Object"})) {
        ReadContainer(token);
      } else {
        json_.Skip(token);
      }
    }
    if (!deleted && info.empty() && date.empty()) return;
    const auto amend = [&](Finding& finding) {
      if (deleted) finding.skip = kWithdrawn;
      finding.details.FillFrom({.threat = info, .first_seen = date});
    };
    if (first == 0 && !info.empty()) return held_.Deliver(feed_.sink, amend);
    held_.AmendFrom(first, amend);
  }

  void ReadAttributes(Token opener, bool proposed) {
    if (opener == Token::kObject) return ReadAttribute(proposed);
    for (Token token; (token = json_.Next()) != Token::kEnd;) {
      if (token == Token::kObject) {
        ReadAttribute(proposed);
      } else {
        json_.Skip(token);
      }
    }
  }

  Reason WhyNotListed(bool proposed) {
    if (!feed_.where.Selects(members_.names(), members_.values())) {
      return kNotSelected;
    }
    if (EntriesIn(members_.Get("type")) == 0) return kOtherType;
    if (proposed) return kProposed;
    if (!keeps_deleted_ && IsOn(members_.Get("deleted"))) return kWithdrawn;
    const std::string_view to_ids = members_.Get("to_ids");
    // What the event cites stays a citation, even where to_ids is overruled.
    if (!IsOn(to_ids) && members_.Get("category") == "External analysis" &&
        !feed_.where.Overrules("category")) {
      return kCitation;
    }
    return needs_to_ids_ && IsOff(to_ids) ? kToIdsOff : Reason();
  }

  void ReadAttribute(bool proposed) {
    Finding finding = {.line = json_.line()};
    members_.Read(json_);
    if (!json_.status().ok()) return;
    std::string_view value = finding.text = Trim(members_.Get("value"));
    finding.skip = WhyNotListed(proposed);
    if (!finding.is_entry()) return Deliver(finding, feed_.sink);
    finding.details = {.threat = members_.Get("Event.info"),
                       .first_seen = members_.Get("first_seen")};
    finding.details.FillFrom(event_);
    const std::string_view type = members_.Get("type");
    const bool is_pair = type.contains('|');
    for (size_t halves = EntriesIn(type); halves > 0; --halves) {
      if (is_pair) finding.text = Trim(TakeUntil(value, '|'));
      const bool is_entry =
          IsEntry(finding.text) && !finding.text.starts_with('/');
      finding.skip = is_entry ? Reason() : WhyNoEntry(finding.text);
      if (is_entry && event_.threat.empty()) {
        held_.Add(finding);
      } else {
        Deliver(finding, feed_.sink);
      }
    }
  }

  Feed& feed_;
  io::JsonReader json_;
  const bool keeps_deleted_;
  const bool needs_to_ids_;
  DetailTexts event_;  // If it has told them before the attributes in hand.
  Members members_;
  HeldFindings held_;
};

absl::Status Read(Feed& feed) { return Events(feed).Read(); }

}  // namespace

const Format kMisp = {"misp", Format::Shape::kJson, Recognizes, Read};

}  // namespace urlsieve::feed
