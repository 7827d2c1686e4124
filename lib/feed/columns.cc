#include "feed/columns.h"

#include <algorithm>
#include <functional>
#include <set>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/words.h"
#include "feed/entry.h"
#include "feed/file_names.h"
#include "feed/headings.h"
#include "feed/known_tables.h"
#include "feed/spellings.h"
#include "urlsieve/url.h"

namespace urlsieve::feed {
namespace {

// A column, and what its sample shows.
struct Profile {
  size_t index = 0;
  const Column* column = nullptr;
  Heading heading = Heading::kUnknown;
  size_t entries = 0;
  size_t addresses = 0;
  size_t urls = 0;
  size_t entry_types = 0;
  size_t known_types = 0;
};

using Profiles = std::vector<Profile>;

Profile Examine(const Column& column, size_t index) {
  Profile profile{index, &column, ClassifyHeading(column.name)};
  std::vector<std::string_view> entries;
  for (const std::string& cell : column.cells) {
    if (SplitEntries(cell, entries) && !IsFileName(cell)) {
      ++profile.entries;
      profile.addresses += IsAddressEntry(cell) ? 1 : 0;
      profile.urls += HasScheme(cell) ? 1 : 0;
    } else if (const RowType type = ClassifyType(cell);
               type != RowType::kUnknown) {
      ++profile.known_types;
      profile.entry_types += type != RowType::kOther ? 1 : 0;
    }
  }
  return profile;
}

// "type" also heads columns of "phishing" and "malware", so the cells decide.
// Beside MISP's "value" they need not: it has more types than we know.
const Profile* FindTypeColumn(const Profiles& all) {
  const auto indicator =
      std::ranges::find(all, Heading::kIndicator, &Profile::heading);
  const Profile* best = nullptr;
  for (const Profile& p : all) {
    const bool by_name =
        p.heading == Heading::kType && indicator != all.end() &&
        (p.known_types > 0 || IsOneOf(indicator->column->name, {"value"}));
    const bool by_cells = p.entry_types > 0 && p.known_types > p.entries &&
                          2 * p.known_types >= p.column->cells.size();
    if ((by_name || by_cells) &&
        (best == nullptr || p.known_types > best->known_types)) {
      best = &p;
    }
  }
  return best;
}

// A column of references has a URL even where the type promises a name or hash.
bool ContradictsTypes(const Profile& p, const Profile& type) {
  size_t rows = 0;
  size_t urls = 0;
  for (size_t row = 0; row < p.column->cells.size(); ++row) {
    const RowType promised = ClassifyType(type.column->cells[row]);
    if (promised != RowType::kHost && promised != RowType::kOther) continue;
    ++rows;
    urls += HasScheme(p.column->cells[row]) ? 1 : 0;
  }
  return 2 * urls > rows;
}

// With a dot in front, so that a suffix is a parent domain.
std::string DottedHost(std::string_view cell) {
  const std::vector<std::string> spellings = Spellings(cell);
  const std::string url =
      Canonicalize(spellings.empty() ? cell : spellings[0]).value_or("");
  if (url.empty()) return ".";
  std::string_view rest = std::string_view(url).substr(url.find("//") + 2);
  return Concat(".", TakeUntil(rest, '/'));
}

// Many links to one site are the publisher's own.
bool StaysOnOneSite(const Profile& p) {
  constexpr size_t kMany = 8;
  if (p.urls < kMany) return false;
  std::set<std::string> hosts;
  for (const std::string& cell : p.column->cells) {
    if (HasScheme(cell)) hosts.insert(DottedHost(cell));
  }
  return hosts.size() == 1;
}

// Whether `part` only repeats the host or the domain of the entries in `whole`.
bool Describes(const Profile& part, const Profile& whole) {
  if (part.urls > 0) return part.column->cells == whole.column->cells;
  size_t agreeing = 0;
  for (size_t row = 0; row < part.column->cells.size(); ++row) {
    const std::string& cell = part.column->cells[row];
    agreeing += IsEntry(cell) && IsHostOf(cell, whole.column->cells[row]);
  }
  return agreeing > 0 && 10 * agreeing >= 9 * part.entries;
}

// Whether no row has a value in both.
bool TakeTurns(const Profile& a, const Profile& b) {
  return std::ranges::equal(
      a.column->cells, b.column->cells,
      [](auto& x, auto& y) { return !IsEntry(x) || !IsEntry(y); });
}

// Whether `p` is there to say more about `other`.
bool GivesWay(const Profile& p, const Profile& other) {
  const bool later = p.index > other.index;
  if (p.heading >= Heading::kCompound && TakeTurns(p, other)) return later;
  if (Describes(p, other)) return later || !Describes(other, p);
  if (Describes(other, p)) return false;
  // The address that a name resolved to.
  if (p.addresses == p.entries && other.addresses < other.entries) {
    return later || other.urls > 0;
  }
  // The name that an address resolves back to.
  if (later && other.addresses == other.entries &&
      IsNamed(p.column->name, "hostname")) {
    return true;
  }
  // "final_url" beside "url".
  return p.heading < other.heading && (later || other.urls > 0);
}

// Keeps the candidates that pass a test, if any do.
void Prefer(Profiles& candidates,
            const std::function<bool(const Profile&)>& passes) {
  if (candidates.size() < 2) return;
  Profiles kept;
  std::ranges::copy_if(candidates, std::back_inserter(kept), passes);
  if (!kept.empty()) candidates = std::move(kept);
}

absl::Status Ambiguous(std::string_view problem, const Profiles& candidates) {
  const auto describe = [](std::string* out, const Profile& p) {
    absl::StrAppend(out, "column ", p.index + 1);
    const std::string& name = p.column->name;
    if (!name.empty()) absl::StrAppend(out, " (", name.substr(0, 80), ")");
  };
  return absl::InvalidArgumentError(
      Concat(problem, absl::StrJoin(candidates, " or ", describe),
             "; choose with --column"));
}

absl::StatusOr<size_t> FindEntryColumn(const Profiles& all,
                                       const Profile* type) {
  Profiles candidates;
  Profiles references;
  for (const Profile& p : all) {
    // The sample of a typed table may be all hashes.
    const bool promised =
        p.heading == Heading::kIndicator && type != nullptr && type != &p;
    if (p.entries == 0 && !promised) continue;
    (p.heading == Heading::kReference ? references : candidates).push_back(p);
  }
  if (candidates.empty()) {
    const auto named = std::ranges::find_if(
        all, [](auto& p) { return p.heading >= Heading::kExact; });
    if (named != all.end()) return named->index;
    if (references.empty()) return absl::NotFoundError("no column has entries");
    return Ambiguous("the only links look like references: ", references);
  }

  Prefer(candidates, [](auto& p) { return p.heading == Heading::kIndicator; });
  Prefer(candidates, [](auto& p) { return p.heading >= Heading::kCompound; });
  if (type != nullptr) {
    Prefer(candidates, [&](auto& p) { return !ContradictsTypes(p, *type); });
    Prefer(candidates, [&](auto& p) {
      return p.index + 1 == type->index || p.index == type->index + 1;
    });
  }
  Prefer(candidates, [](auto& p) {
    return p.heading >= Heading::kCompound || !StaysOnOneSite(p);
  });
  // A stray link in a column of notes.
  const size_t most =
      std::ranges::max(candidates, {}, &Profile::entries).entries;
  Prefer(candidates, [most](auto& p) {
    return p.heading >= Heading::kCompound || 4 * p.entries > most;
  });
  constexpr size_t kMaxCompared = 8;
  if (candidates.size() > kMaxCompared) {
    candidates.resize(kMaxCompared);
  } else {
    Prefer(candidates, [rivals = candidates](const Profile& p) {
      return std::ranges::none_of(rivals, [&p](const Profile& other) {
        return other.index != p.index && GivesWay(p, other);
      });
    });
  }
  if (candidates.size() == 1) return candidates[0].index;
  return Ambiguous("ambiguous table: the entries could be in ", candidates);
}

// "Domains" and "IPs" side by side have nothing to do with each other.
std::vector<size_t> FindLists(const Profiles& all) {
  std::vector<size_t> lists;
  for (const Profile& p : all) {
    if (p.heading < Heading::kCompound) continue;
    const std::string words = Normalize(p.column->name);
    if (!words.ends_with('s') || words.ends_with("ss")) return {};
    lists.push_back(p.index);
  }
  return lists.size() > 1 ? lists : std::vector<size_t>();
}

absl::StatusOr<Schema> Infer(std::span<const Column> columns,
                             std::optional<size_t> chosen) {
  std::optional<Schema> known = KnownSchema(columns);
  if (known && chosen.value_or(known->entries[0]) == known->entries[0]) {
    return *std::move(known);
  }
  Profiles all;
  for (const Column& column : columns) {
    all.push_back(Examine(column, all.size()));
  }
  Schema schema{{}, FindLists(all), Schema::Join::kEach};
  if (!chosen && !schema.entries.empty()) return schema;

  const Profile* type = FindTypeColumn(all);
  size_t entry = chosen.value_or(0);
  if (!chosen) {
    URLSIEVE_ASSIGN(entry, FindEntryColumn(all, type));
  }
  schema = {{}, {entry}};
  if (type != nullptr) {
    schema.type = type->index;
    schema.needs_known_type = all[entry].heading == Heading::kIndicator ||
                              all[entry].heading == Heading::kUnknown;
  }
  // A row with no name may have an address instead.
  for (const Profile& p : all) {
    const bool stands_in = p.heading >= Heading::kExact ||
                           (p.heading == Heading::kCompound && p.entries > 0 &&
                            TakeTurns(p, all[entry]));
    if (stands_in && !chosen && p.index != entry) {
      schema.entries.push_back(p.index);
    }
  }
  return schema;
}

}  // namespace

absl::StatusOr<Schema> InferSchema(std::span<const Column> columns,
                                   std::optional<size_t> chosen) {
  URLSIEVE_ASSIGN(Schema schema, Infer(columns, chosen));
  while (schema.names.size() < columns.size()) {
    schema.names.push_back(columns[schema.names.size()].name);
  }
  return schema;
}

bool IsHostOf(std::string_view host, std::string_view entry) {
  return DottedHost(entry).ends_with(DottedHost(host));
}

}  // namespace urlsieve::feed
