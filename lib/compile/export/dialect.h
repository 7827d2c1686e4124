#ifndef URLSIEVE_COMPILE_EXPORT_DIALECT_H_
#define URLSIEVE_COMPILE_EXPORT_DIALECT_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_tables.h"
#include "base/strings.h"
#include "compile/allow_index.h"
#include "rule/listing.h"

namespace urlsieve::exporting {

// Gathers lines, and passes them on many at a time.
class Lines {
 public:
  using Write = std::function<void(std::string_view)>;

  explicit Lines(const Write& write) : write_(write) {}

  void Add(const auto&... pieces) {
    (text_.append(pieces), ...);
    text_ += '\n';
    if (text_.size() >= 64 << 10) Flush();
  }
  void Flush() {
    if (!text_.empty()) write_(text_);
    text_.clear();
  }

 private:
  const Write& write_;
  std::string text_;
};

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
  void (*write)(const Selection& selection, Lines& lines);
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

// The parents of the names that block, and the names that two rules may share.
// Any other name has one rule and nothing below it, and most names are such.
HashSet<absl::string_view> SharedNames(const Selection& selection);

// Calls `visit` once with each rule that blocks, and its blocks.
template <typename Visit>
void ForEachRule(const Selection& selection, const Visit& visit) {
  const std::vector<Selection::Block>& blocks = selection.blocks;
  for (size_t start = 0, end = 1; start < blocks.size(); start = end++) {
    const rule::Rule rule = selection.listings[blocks[start].index].rule;
    while (end < blocks.size() &&
           selection.listings[blocks[end].index].rule == rule)
      ++end;
    visit(rule, std::span(blocks).subspan(start, end - start));
  }
}

}  // namespace urlsieve::exporting

#endif  // URLSIEVE_COMPILE_EXPORT_DIALECT_H_
