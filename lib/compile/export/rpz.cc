// A DNS response policy zone.
//
// In a zone, a wildcard stops at any name that exists, even as the mere parent
// of an owner. So each name below a blocked one gets both of its policies.
#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "base/hash_tables.h"
#include "base/strings.h"
#include "base/words.h"
#include "compile/export/dialect.h"
#include "rule/covers.h"

namespace urlsieve::exporting {
namespace {

using rule::Rule;
using rule::Scope;

// The zone's name is appended to each owner, and one that is too long spoils
// the zone. A last label of "rpz-ip" or its kin is a trigger of another kind.
bool IsOwner(std::string_view name) {
  constexpr size_t kMaxOwnerBytes = 200;
  return IsDnsName(name) && name.size() <= kMaxOwnerBytes &&
         !name.substr(name.rfind('.') + 1).starts_with("rpz-");
}

bool CanBlock(const Rule& rule) {
  return IsWholeName(rule) && IsOwner(rule.text);
}

// An allowed page lets its whole host pass, so it must lie further down.
bool CanExcept(const Rule& allow, const Rule& block) {
  const std::string_view host = rule::HostOf(allow.Anchor());
  return !allow.is_siteless() && IsOwner(host) &&
         (host.size() > block.text.size() ||
          (allow.scope == Scope::kHostOnly && !allow.is_pattern() &&
           block.scope != Scope::kHostOnly));
}

class Zone {
 public:
  Zone(const Selection& selection, Lines& lines)
      : selection_(selection), lines_(lines) {
    const HashSet<absl::string_view> shared = SharedNames(selection);
    is_shared_.reserve(selection.blocks.size());
    for (const Selection::Block& block : selection.blocks) {
      const std::string_view name = selection.listings[block.index].rule.text;
      is_shared_.push_back(shared.contains(ToAbsl(name)));
      if (is_shared_.back()) blocks_[ToAbsl(name)].push_back(block);
    }
  }

  // Writes the policies of `name`, and of the names between it and a block.
  // `own` are the blocks of its rule, if it is one's.
  void Add(std::string_view name, std::span<const Selection::Block> own = {}) {
    near_.clear();
    const auto note = [this](std::span<const Selection::Block> blocks) {
      for (const Selection::Block& block : blocks) {
        near_.emplace_back(selection_.listings[block.index],
                           block.has_exception);
      }
    };
    bool is_shared =
        own.empty() || is_shared_[own.data() - selection_.blocks.data()];
    std::string_view above = name;
    if (!is_shared) {
      note(own);
      TakeUntil(above, '.');
    }
    for (; !above.empty(); TakeUntil(above, '.')) {
      if (const auto found = blocks_.find(ToAbsl(above));
          found != blocks_.end())
        note(found->second);
    }
    if (!is_shared && near_.size() == own.size() && !own[0].has_exception) {
      // As nearly always, it is alone.
      lines_.Add(name, kBlocked, "\n*.", name, kBlocked);
      return;
    }
    for (; !near_.empty(); TakeUntil(name, '.'), is_shared = true) {
      std::erase_if(near_, [name](const Near& near) {
        return !rule::Covers(near.listing.rule, {name, "", {}});
      });
      if (near_.empty() || (is_shared && !written_.insert(ToAbsl(name)).second))
        return;
      WritePolicies(name);
      if (near_.back().listing.rule.text == name) return;
    }
  }

 private:
  static constexpr std::string_view kBlocked = " CNAME .";

  struct Near {
    rule::ListingView listing;
    bool has_exception;
  };

  void WritePolicies(std::string_view name) {
    // No rule names the label "*", so it stands for all that none names.
    const std::string wildcard = Concat("*.", name);
    const bool is_below_block = near_.back().listing.rule.text != name;
    for (const std::string_view owner : {name, std::string_view(wildcard)}) {
      if (IsBlocked(owner)) {
        lines_.Add(owner, kBlocked);
      } else if (is_below_block) {
        lines_.Add(owner, " CNAME rpz-passthru.");
      }
    }
  }

  // Whether every page of `host` is.
  bool IsBlocked(std::string_view host) const {
    return std::ranges::any_of(near_, [&](const Near& near) {
      bool stands = rule::Covers(near.listing.rule, {host, "", {}});
      if (!stands || !near.has_exception) return stands;
      selection_.allows.ForEachOverriding(
          near.listing, {host, Scope::kHostOnly},
          [&stands](const rule::ListingView&) { return stands = false; });
      return stands;
    });
  }

  const Selection& selection_;
  Lines& lines_;
  std::vector<bool>
      is_shared_;  // Whether each block is on one of SharedNames().
  // These two hold only such names.
  HashMap<absl::string_view, absl::InlinedVector<Selection::Block, 1>> blocks_;
  HashSet<absl::string_view> written_;
  // The blocks that cover the name in hand, the nearest first.
  std::vector<Near> near_;
};

void WriteZone(const Selection& selection, Lines& lines) {
  lines.Add(
      "$TTL 300\n"
      "@ SOA localhost. root.localhost. 1 3600 600 604800 300\n"
      "@ NS localhost.");
  Zone zone(selection, lines);
  for (const Rule& allow : selection.exceptions) {
    zone.Add(rule::HostOf(allow.Anchor()));
  }
  ForEachRule(selection,
              [&](const Rule& rule, auto own) { zone.Add(rule.text, own); });
}

}  // namespace

constexpr Dialect kRpz{"rpz", CanBlock, CanExcept, WriteZone};

}  // namespace urlsieve::exporting
