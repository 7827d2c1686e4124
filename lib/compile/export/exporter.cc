#include "urlsieve/exporter.h"

#include <algorithm>
#include <ctime>
#include <set>

#include "base/no_throw.h"
#include "base/status.h"
#include "compile/export/dialect.h"
#include "compile/export/rules.h"
#include "rule/covers.h"

namespace urlsieve {
namespace exporting {
namespace {

constexpr const Dialect* kDialects[] = {&kDomains, &kHosts, &kAdblock, &kRpz,
                                        &kSquid};

// What becomes of a listing. A rule fares as the best of its listings.
enum class Fate : uint8_t { kExported, kAllowInside, kInexpressible, kUndone };

// Decides what a dialect is given of a database.
class Selector {
 public:
  Selector(const ListingList& listings, const AllowIndex& allows,
           const Dialect& dialect)
      : selection_{listings, allows}, dialect_(dialect) {}

  ExportReport Run(Lines& lines) {
    const ListingList& listings = selection_.listings;
    ExportReport report;
    uint64_t* const counts[] = {&report.exported, &report.allow_inside,
                                &report.inexpressible, &report.undone};
    for (size_t i = 0; i < listings.size();) {
      const rule::Rule rule = listings[i].rule;
      Fate fate = Fate::kUndone;
      for (; i < listings.size() && listings[i].rule == rule; ++i) {
        fate = std::min(fate, Consider(i));
      }
      ++*counts[static_cast<size_t>(fate)];
    }
    selection_.exceptions.assign(exceptions_.begin(), exceptions_.end());
    dialect_.write(selection_, lines);
    lines.Flush();
    return report;
  }

 private:
  struct RuleOrder {
    bool operator()(const rule::Rule& a, const rule::Rule& b) const {
      return OrderOf(a, b) < 0;
    }
  };

  Fate Consider(uint32_t index) {
    const rule::ListingView block = selection_.listings[index];
    if (block.IsWhollyHeld() || block.details.HasExpired(now_))
      return Fate::kUndone;
    if (block.kind == RuleKind::kLog || !dialect_.can_block(block.rule)) {
      return Fate::kInexpressible;
    }
    Fate fate = Fate::kExported;
    std::vector<rule::Rule> inside;
    selection_.allows.ForEachOverriding(
        block, block.rule, [&](const rule::ListingView& allow) {
          if (rule::Contains(allow.rule, block.rule)) {
            fate = Fate::kUndone;
          } else if (dialect_.can_except == nullptr ||
                     !dialect_.can_except(allow.rule, block.rule)) {
            fate = Fate::kAllowInside;
          }
          inside.push_back(allow.rule);
          return fate == Fate::kExported;
        });
    if (fate == Fate::kExported) {
      exceptions_.insert(inside.begin(), inside.end());
      selection_.blocks.push_back({index, !inside.empty()});
    }
    return fate;
  }

  Selection selection_;
  const Dialect& dialect_;
  const int64_t now_ = std::time(nullptr);
  std::set<rule::Rule, RuleOrder> exceptions_;
};

}  // namespace
}  // namespace exporting

std::vector<std::string> ExportFormats() {
  std::vector<std::string> names = {"rules"};
  for (const auto* dialect : exporting::kDialects)
    names.emplace_back(dialect->name);
  return names;
}

absl::StatusOr<ExportReport> Export(const Database& database,
                                    std::string_view format,
                                    const exporting::Lines::Write& write) {
  return NoThrow([&]() -> absl::StatusOr<ExportReport> {
    exporting::Lines lines(write);
    if (format == "rules") {
      URLSIEVE_ASSIGN(const ListingList listings, ListingList::Load(database));
      return exporting::WriteRules(database.info(), listings, lines);
    }
    const auto* const dialect = std::ranges::find(exporting::kDialects, format,
                                                  &exporting::Dialect::name);
    if (dialect == std::end(exporting::kDialects)) {
      return absl::InvalidArgumentError(Concat("no format is called ", format));
    }
    URLSIEVE_ASSIGN(const AllowIndex allows, AllowIndex::Load(database));
    URLSIEVE_ASSIGN(
        const ListingList threats,
        ListingList::Load(database, [](const rule::ListingView& listing) {
          return rule::IsThreat(listing.kind);
        }));
    return exporting::Selector(threats, allows, **dialect).Run(lines);
  });
}

}  // namespace urlsieve
