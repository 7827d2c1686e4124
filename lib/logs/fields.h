// The names that logs give their fields, and what each field is for.
#ifndef URLSIEVE_LOGS_FIELDS_H_
#define URLSIEVE_LOGS_FIELDS_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/internal.h"

namespace urlsieve::logs {

inline constexpr size_t kMaxPatternFields = 8;

enum Role : uint8_t {
  kCell,  // To be screened as it is.
  kUrl,
  kTarget,       // Of an HTTP request: a path, a whole URL or "host:port".
  kPath,         // The same, or a file's path.
  kRequestLine,  // "GET / HTTP/1.1".
  kOtherUrl,     // Such as "final_url".
  kHost,
  kSomeHost,      // The same, or the machine that wrote the log.
  kServerName,    // Of TLS, or of nginx's configuration.
  kQuery,         // Of DNS, or of a search.
  kPatternField,  // The first of those that the user has named.
  // None of the rest makes a URL by itself.
  kQueryString = kPatternField + kMaxPatternFields,
  kZeekClient,
  kZeekServer,
  kZeekTls,
  kEventType,
  kSuricataMark,
  kDestination,
  kTime,
  kDate,
  kClient,
  kDirection,
  kSourcePort,
  kDestinationPort,
  kRoles,
};

// What a field is used for. Of two with one role, the lower rank is taken.
struct Use {
  Role role = kUrl;
  uint8_t rank = 0;
};
using Uses = std::vector<Use>;

// A name without its case and punctuation, which never tell two fields apart.
std::string Fold(std::string_view name);

// The fields to look for: those that are known, and those of the user's choice.
class URLSIEVE_INTERNAL Fields {
 public:
  // `pattern` is such as "{host}{uri}" or "{7}", and `column` is one name or
  // number. With neither, the known names tell where the URL is.
  static absl::StatusOr<Fields> Choose(std::string_view pattern,
                                       std::string_view column = {});

  // The user's fields, and the texts before, between and after them.
  const std::vector<std::string>& chosen() const { return chosen_; }
  const std::vector<std::string>& literals() const { return literals_; }
  bool is_column() const { return is_column_; }

  // The highest number among the user's fields, or zero.
  size_t last_number() const;

  Uses UsesOfName(std::string_view name) const;
  Uses UsesOfNumber(size_t number) const;

  // Whether any field's name could start with `name`.
  bool HasNameUnder(std::string_view name) const;

  // Whether the field of this name is one that a URL is made of.
  bool HoldsUrl(std::string_view name) const;

 private:
  struct Name {
    std::string folded;
    Use use;
  };

  std::vector<Name> names_;
  std::vector<std::string> chosen_;
  std::vector<std::string> literals_;
  bool is_column_ = false;
};

// What one record has in those fields. It points into the record.
class Values {
 public:
  // A field that comes again, or a later value of an array.
  struct Repeat {
    Use use;
    std::string_view text;
  };

  void Clear() {
    present_ = 0;
    repeats_.clear();
  }

  void Add(Use use, std::string_view text) {
    if (text.empty()) return;
    if (!Has(use.role) || use.rank < ranks_[use.role]) return Set(use, text);
    if (use.role < kQueryString) repeats_.push_back({use, text});
  }

  void Set(Use use, std::string_view text) {
    present_ |= uint64_t{1} << use.role;
    ranks_[use.role] = use.rank;
    texts_[use.role] = text;
  }

  bool Has(Role role) const { return (present_ >> role & 1) != 0; }
  std::string_view operator[](Role role) const {
    return Has(role) ? texts_[role] : std::string_view();
  }
  uint8_t rank(Role role) const { return ranks_[role]; }
  const std::vector<Repeat>& repeats() const { return repeats_; }

 private:
  uint64_t present_ = 0;
  std::array<uint8_t, kRoles> ranks_{};
  std::array<std::string_view, kRoles> texts_;
  std::vector<Repeat> repeats_;
};

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_FIELDS_H_
