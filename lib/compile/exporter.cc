#include "urlsieve/exporter.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "base/status.h"
#include "base/words.h"
#include "compile/dialects.h"
#include "compile/rule_list.h"
#include "feed/line_formats.h"

namespace urlsieve {
namespace {

using Write = std::function<void(std::string_view)>;
using Rules = std::vector<const StoredRule*>;
using Hosts = absl::flat_hash_set<std::string_view>;

// An exception speaks for one feed, so each feed that has any gets a section.
// Allow rules speak for all, and are repeated in every section.
ExportReport WriteRules(const RuleList& list, const Write& write) {
  Rules allows;
  std::map<uint32_t, Rules> sections;
  for (const StoredRule& rule : list.rules()) {
    if (rule.kind == RuleKind::kAllow) allows.push_back(&rule);
    if (rule.kind != RuleKind::kException) continue;
    for (const uint32_t feed : rule.feeds) sections[feed].push_back(&rule);
  }
  const auto write_rules = [&write](const Rules& rules) {
    for (const StoredRule* rule : rules) {
      const bool blocks = rule->kind == RuleKind::kBlock;
      write(Concat(blocks ? "" : feed::kRulesException, rule->text, "\n"));
    }
  };
  ExportReport report;
  Rules common;
  for (const StoredRule& rule : list.rules()) {
    if (rule.kind != RuleKind::kBlock) continue;
    ++report.exported;
    const auto has_section = [&](uint32_t f) { return sections.contains(f); };
    if (std::ranges::all_of(rule.feeds, has_section)) {
      for (const uint32_t feed : rule.feeds) sections[feed].push_back(&rule);
    } else {
      common.push_back(&rule);
    }
  }
  write(Concat(feed::kRulesSignature, "\n"));
  write_rules(common);
  write_rules(allows);
  for (const auto& [feed, rules] : sections) {
    write(Concat(feed::kRulesSection, "\n"));
    write_rules(rules);
    write_rules(allows);
  }
  return report;
}

// Whether `text` is `start`, or goes on after it with `separator`. In any case.
bool Extends(std::string_view text, std::string_view start, char separator) {
  return absl::StartsWithIgnoreCase(ToAbsl(text), ToAbsl(start)) &&
         (text.size() == start.size() || text[start.size()] == separator);
}

// For an allow rule on the block rule's host or under it. In doubt, yes.
bool IsInside(const RuleParts& allow, const RuleParts& block) {
  if (block.host_only && allow.host != block.host) return false;
  if (!block.query) return Extends(allow.path, block.path, '/');
  return allow.query && IsOneOf(allow.path, {block.path}) &&
         (block.query->empty() || Extends(*allow.query, *block.query, '&'));
}

// For an allow rule inside the block rule.
bool UndoesAll(const RuleParts& allow, const RuleParts& block) {
  return allow.host == block.host && (!allow.host_only || block.host_only) &&
         allow.path == block.path && allow.query == block.query;
}

bool HasSelfOrParent(const Hosts& hosts, std::string_view host) {
  for (; !host.empty(); TakeUntil(host, '.')) {
    if (hosts.contains(host)) return true;
  }
  return false;
}

// Decides what to write of a database in another program's dialect.
class Translation {
 public:
  Translation(const RuleList& list, const Dialect& dialect)
      : dialect_(dialect) {
    for (const StoredRule& rule : list.rules()) {
      if (rule.kind == RuleKind::kBlock) continue;
      for (std::string_view host = RuleParts(rule.text).host; !host.empty();
           TakeUntil(host, '.')) {
        allows_under_[host].push_back(&rule);
      }
    }
    for (const StoredRule& rule : list.rules()) {
      if (rule.kind == RuleKind::kBlock) ++Consider(rule);
    }
  }

  const ExportReport& report() const { return report_; }

  void WriteTo(const Write& write) const {
    std::string lines(dialect_.header);
    Hosts excepted;
    absl::flat_hash_set<std::string> taken;  // What the exceptions are about.
    for (const std::string_view text : exceptions_) {
      excepted.insert(RuleParts(text).host);
      const size_t start = lines.size();
      dialect_.exception(RuleParts(text), lines);
      for (auto rest = std::string_view(lines).substr(start); !rest.empty();) {
        taken.emplace(Subject(TakeUntil(rest, '\n')));
      }
    }
    write(lines);
    for (const auto& [text, has_exception] : blocks_) {
      const RuleParts rule(text);
      if (dialect_.forbids_overlap && IsCovered(rule)) continue;
      const bool firm = dialect_.firm_block != nullptr && !has_exception &&
                        HasSelfOrParent(excepted, rule.host);
      lines.clear();
      (firm ? dialect_.firm_block : dialect_.block)(rule, lines);
      // A zone may give a name only one policy.
      for (std::string_view rest = lines; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n') + 1);
        rest.remove_prefix(line.size());
        if (!taken.contains(ToAbsl(Subject(line)))) write(line);
      }
    }
  }

 private:
  struct Block {
    std::string_view text;
    bool has_exception;
  };

  static std::string_view Subject(std::string_view line) {
    return TakeWord(line);
  }

  // Returns the count that the rule belongs to.
  uint64_t& Consider(const StoredRule& stored) {
    const RuleParts rule(stored.text);
    const Rules inside = AllowsInside(stored, rule);
    if (std::ranges::any_of(inside, [&rule](const StoredRule* allow) {
          return UndoesAll(RuleParts(allow->text), rule);
        })) {
      return report_.undone;
    }
    if (!CanSpell(dialect_.block, rule)) return report_.inexpressible;
    for (const StoredRule* allow : inside) {
      if (!CanSpell(dialect_.exception, RuleParts(allow->text))) {
        return report_.allow_inside;
      }
    }
    for (const StoredRule* allow : inside) exceptions_.insert(allow->text);
    blocks_.push_back({stored.text, !inside.empty()});
    if (dialect_.forbids_overlap && !rule.host_only) domains_.insert(rule.host);
    return report_.exported;
  }

  bool CanSpell(Dialect::Spell spell, const RuleParts& rule) {
    scratch_.clear();
    return spell != nullptr && spell(rule, scratch_);
  }

  // Exceptions count only if every feed that lists the rule makes one.
  Rules AllowsInside(const StoredRule& stored, const RuleParts& rule) const {
    const auto near = allows_under_.find(rule.host);
    if (near == allows_under_.end()) return {};
    Rules inside;
    std::set<uint32_t> unexcepted(stored.feeds.begin(), stored.feeds.end());
    for (const StoredRule* allow : near->second) {
      if (!IsInside(RuleParts(allow->text), rule)) continue;
      if (allow->kind == RuleKind::kException) {
        if (std::ranges::find_first_of(allow->feeds, stored.feeds) ==
            allow->feeds.end()) {
          continue;
        }
        for (const uint32_t feed : allow->feeds) unexcepted.erase(feed);
      }
      inside.push_back(allow);
    }
    std::erase_if(inside, [&unexcepted](const StoredRule* allow) {
      return allow->kind == RuleKind::kException && !unexcepted.empty();
    });
    return inside;
  }

  // By another rule that is written.
  bool IsCovered(const RuleParts& rule) const {
    std::string_view host = rule.host;
    if (!rule.host_only) TakeUntil(host, '.');
    return HasSelfOrParent(domains_, host);
  }

  const Dialect& dialect_;
  absl::flat_hash_map<std::string_view, Rules> allows_under_;
  std::vector<Block> blocks_;
  std::set<std::string_view> exceptions_;
  Hosts domains_;
  std::string scratch_;
  ExportReport report_;
};

}  // namespace

std::vector<std::string> ExportFormats() {
  std::vector<std::string> names = {"rules"};
  for (const Dialect& dialect : Dialects()) names.emplace_back(dialect.name);
  return names;
}

absl::StatusOr<ExportReport> Export(const Database& database,
                                    std::string_view format,
                                    const Write& write) {
  const auto dialect = std::ranges::find(Dialects(), format, &Dialect::name);
  if (dialect == Dialects().end() && format != "rules") {
    return absl::InvalidArgumentError(Concat("no format is called ", format));
  }
  URLSIEVE_ASSIGN(const RuleList list, RuleList::Load(database));
  if (format == "rules") return WriteRules(list, write);
  const Translation translation(list, *dialect);
  translation.WriteTo(write);
  return translation.report();
}

}  // namespace urlsieve
