// Our own export. Its rules are canonical, so none is respelled. Allow rules
// come back as exceptions: a feed that imitated this format could otherwise
// undo all other feeds.
#include "feed/formats/rules.h"

#include <string>

#include "base/words.h"
#include "feed/details.h"
#include "feed/line_formats.h"
#include "url/percent.h"

namespace urlsieve::feed {
namespace {

class Rules : public LineFormat {
 public:
  std::string_view name() const override { return "rules"; }

  bool IsSignature(std::string_view line) const override {
    return line == kRulesSignature;
  }

  bool Read(std::string_view, Sink&) override { return false; }

  bool ReadInContext(std::string_view line, Sink& sink) override {
    if (line == kRulesSection) {
      sink.StartSection();
      return true;
    }
    Statement statement;
    if (ConsumePrefix(line, kRulesException)) {
      statement.kind = RuleKind::kException;
    }
    const std::string_view rule = TakeUntil(line, kRulesSeparator);
    // Only a regular expression has a blank.
    if (kBlanks.AnyIn(rule) && !rule.starts_with('/')) return false;
    details_.Clear();
    while (!line.empty()) {
      if (!ReadField(TakeUntil(line, kRulesSeparator), statement)) {
        sink.Skip("has a field that is not understood");
        return true;
      }
    }
    statement.details = details_.get();
    sink.AddVerbatim(rule, statement);
    details_.Warn(sink);
    return true;
  }

 private:
  bool ReadField(std::string_view field, Statement& statement) {
    if (field == kRulesLog && statement.kind == RuleKind::kBlock) {
      statement.kind = RuleKind::kLog;
    } else if (field == kRulesWide && statement.kind == RuleKind::kException) {
      statement.kind = RuleKind::kWideException;
    } else if (field == kRulesImportant) {
      statement.important = true;
    } else if (field == kRulesHeldBack) {
      statement.held_back = true;
    } else if (ConsumePrefix(field, kRulesThreat)) {
      details_.SetThreat(url::DecodeOnce(field));
    } else if (ConsumePrefix(field, kRulesReference)) {
      details_.SetReference(url::DecodeOnce(field));
    } else if (ConsumePrefix(field, kRulesFirstSeen)) {
      details_.SetFirstSeen(field);
    } else if (ConsumePrefix(field, kRulesExpires)) {
      details_.SetExpires(field);
    } else {
      return field.empty();
    }
    return true;
  }

  RecordDetails details_;
};

}  // namespace

std::unique_ptr<LineFormat> NewRules() { return std::make_unique<Rules>(); }

}  // namespace urlsieve::feed
