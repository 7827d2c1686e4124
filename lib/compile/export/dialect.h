#ifndef URLSIEVE_COMPILE_EXPORT_DIALECT_H_
#define URLSIEVE_COMPILE_EXPORT_DIALECT_H_

#include <functional>
#include <string_view>
#include <vector>

#include "compile/allow_index.h"
#include "rule/listing.h"

namespace urlsieve::exporting {

// Takes whole lines.
using Write = std::function<void(std::string_view)>;

// What is to be written of a database.
struct Selection {
  // The listings that block, in order of rule.
  struct Block {
    uint32_t index;      // In `listings`.
    bool has_exception;  // Something overrides a part of it.
  };

  const ListingList& listings;
  const AllowIndex& allows;
  std::vector<Block> blocks = {};
  std::vector<rule::Rule> exceptions = {};  // In order, and each once.
};

// Another program's kind of list. A block may cover less than its rule, and an
// exception more, never the other way round.
struct Dialect {
  std::string_view name;
  bool (*can_block)(const rule::Rule& rule);
  // Whether it can keep `block` off the URLs under `allow`. Null for never.
  bool (*can_except)(const rule::Rule& allow, const rule::Rule& block);
  void (*write)(const Selection& selection, const Write& write);
};

extern const Dialect kDomains;
extern const Dialect kHosts;
extern const Dialect kAdblock;
extern const Dialect kRpz;
extern const Dialect kSquid;

// Fit for DNS, and so free of any byte that means something to a list's reader.
bool IsDnsName(std::string_view host);

// Whether a rule is such a name and no more.
bool IsWholeName(const rule::Rule& rule);

// Calls `visit` once with each rule that blocks, and whether all its listings
// have an exception.
template <typename Visit>
void ForEachRule(const Selection& selection, const Visit& visit) {
  const std::vector<Selection::Block>& blocks = selection.blocks;
  for (size_t i = 0; i < blocks.size();) {
    const rule::Rule rule = selection.listings[blocks[i].index].rule;
    bool has_exception = true;
    for (;
         i < blocks.size() && selection.listings[blocks[i].index].rule == rule;
         ++i) {
      has_exception &= blocks[i].has_exception;
    }
    visit(rule, has_exception);
  }
}

}  // namespace urlsieve::exporting

#endif  // URLSIEVE_COMPILE_EXPORT_DIALECT_H_
