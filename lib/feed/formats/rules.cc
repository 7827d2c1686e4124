// Our own export. Its rules are canonical, so none is respelled. Allow rules
// come back as exceptions: a feed that imitated this format could otherwise
// undo all other feeds.
#include "feed/formats/rules.h"

#include <string>

#include "feed/lines.h"
#include "url/percent.h"

namespace urlsieve::feed {
namespace {

bool Recognizes(const Sample& sample) {
  const std::string_view text = Trim(sample.text);
  return Trim(text.substr(0, text.find_first_of("\r\n"))) == kRulesSignature;
}

class Rules {
 public:
  bool ReadLine(std::string_view line, Sink& sink) {
    if (line == kRulesSection) {
      sink.StartSection();
      return true;
    }
    Finding finding;
    if (ConsumePrefix(line, kRulesException)) {
      finding.statement.kind = RuleKind::kException;
    }
    finding.text = TakeUntil(line, kRulesSeparator);
    // Only a regular expression has a blank.
    if (kBlanks.AnyIn(finding.text) && !finding.text.starts_with('/')) {
      return false;
    }
    while (!line.empty()) ReadField(TakeUntil(line, kRulesSeparator), finding);
    sink.TakeVerbatim(finding);
    return true;
  }

 private:
  void ReadField(std::string_view field, Finding& finding) {
    Statement& statement = finding.statement;
    if (field == kRulesLog && statement.kind == RuleKind::kBlock) {
      statement.kind = RuleKind::kLog;
    } else if (field == kRulesWide && statement.kind == RuleKind::kException) {
      statement.kind = RuleKind::kWideException;
    } else if (field == kRulesImportant) {
      statement.important = true;
    } else if (field == kRulesHeldBack) {
      statement.held_back = true;
    } else if (ConsumePrefix(field, kRulesThreat)) {
      finding.details.threat = threat_ = url::DecodeOnce(field);
    } else if (ConsumePrefix(field, kRulesReference)) {
      finding.details.reference = reference_ = url::DecodeOnce(field);
    } else if (ConsumePrefix(field, kRulesFirstSeen)) {
      finding.details.first_seen = field;
    } else if (ConsumePrefix(field, kRulesExpires)) {
      finding.details.expires = field;
    } else if (!field.empty()) {
      finding.skip = {"has a field that is not understood", true};
    }
  }

  std::string threat_;
  std::string reference_;
};

absl::Status Read(Feed& feed) {
  Rules rules;
  return ReadLines(feed, [&](std::string_view line) {
    return rules.ReadLine(line, feed.sink);
  });
}

}  // namespace

const Format kRules = {"rules", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
