// A DNS response policy zone.
//
// In a zone, a wildcard stops at any name that exists, even as the mere parent
// of an owner. So each name below a blocked one gets both of its policies.
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "base/strings.h"
#include "base/words.h"
#include "compile/export/dialect.h"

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
  explicit Zone(const Selection& selection) : selection_(selection) {
    for (const Selection::Block& block : selection.blocks) {
      blocks_[selection.listings[block.index].rule.text].push_back(block);
    }
  }

  // Writes the policies of `name`, and of the names between it and a block.
  void Add(std::string_view name, const Write& write) {
    for (; !name.empty(); TakeUntil(name, '.')) {
      const bool is_below_block = IsBelowBlock(name);
      if ((!is_below_block && !blocks_.contains(name)) ||
          !written_.insert(name).second) {
        return;
      }
      for (const std::string& owner : {std::string(name), Concat("*.", name)}) {
        if (IsBlocked(owner)) {
          write(owner + " CNAME .\n");
        } else if (is_below_block ||
                   (owner == name && IsBlocked(Concat("*.", name)))) {
          write(owner + " CNAME rpz-passthru.\n");
        }
      }
    }
  }

 private:
  // Whether `holds` for a listing on `host` or a parent that covers `host`.
  template <typename Holds>
  bool AnyBlockOn(std::string_view host, const Holds& holds) const {
    for (std::string_view name = host; !name.empty(); TakeUntil(name, '.')) {
      const auto found = blocks_.find(name);
      if (found == blocks_.end()) continue;
      for (const Selection::Block& block : found->second) {
        const rule::ListingView listing = selection_.listings[block.index];
        if ((name == host || listing.rule.scope != Scope::kHostOnly) &&
            holds(listing, block.has_exception)) {
          return true;
        }
      }
    }
    return false;
  }

  bool IsBelowBlock(std::string_view name) const {
    return AnyBlockOn(name, [name](const rule::ListingView& listing, bool) {
      return listing.rule.text != name;
    });
  }

  // Whether every page of `host` is. No rule names the label "*", so it stands
  // for all the others that none names.
  bool IsBlocked(std::string_view host) const {
    return AnyBlockOn(
        host, [&](const rule::ListingView& listing, bool has_exception) {
          bool stands = true;
          if (!has_exception) return stands;
          selection_.allows.ForEachOverriding(
              listing, {host, Scope::kHostOnly},
              [&stands](const rule::ListingView&) { return stands = false; });
          return stands;
        });
  }

  const Selection& selection_;
  absl::flat_hash_map<std::string_view,
                      absl::InlinedVector<Selection::Block, 1>>
      blocks_;
  absl::flat_hash_set<std::string_view> written_;
};

void WriteZone(const Selection& selection, const Write& write) {
  write(
      "$TTL 300\n"
      "@ SOA localhost. root.localhost. 1 3600 600 604800 300\n"
      "@ NS localhost.\n");
  Zone zone(selection);
  for (const Rule& allow : selection.exceptions) {
    zone.Add(rule::HostOf(allow.Anchor()), write);
  }
  ForEachRule(selection,
              [&](const Rule& rule, bool) { zone.Add(rule.text, write); });
}

}  // namespace

constexpr Dialect kRpz{"rpz", CanBlock, CanExcept, WriteZone};

}  // namespace urlsieve::exporting
