#ifndef URLSIEVE_COMPILE_PUBLIC_SUFFIXES_H_
#define URLSIEVE_COMPILE_PUBLIC_SUFFIXES_H_

#include <libpsl.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/hash_tables.h"
#include "base/internal.h"

namespace urlsieve {

// The newest Public Suffix List that libpsl can find on this machine.
class URLSIEVE_INTERNAL PublicSuffixes {
 public:
  PublicSuffixes();
  PublicSuffixes(const PublicSuffixes&) = delete;

  // `host` is canonical, and not an address.
  bool Contains(std::string_view host);

  // Whether the last label of a canonical name is a top-level domain that
  // exists, or is reserved for examples.
  bool HasKnownTopLevel(std::string_view name);

  // The list's date and a digest of it, such as "2023-02-09 1f0c93ab".
  const std::string& version() const { return version_; }

 private:
  static constexpr size_t kIndexBits = 1 << 19;

  static size_t Hash(std::string_view name);
  void IndexText();
  bool MayContain(std::string_view host) const;

  std::unique_ptr<psl_ctx_t, void (*)(psl_ctx_t*)> list_;
  std::string version_;
  HashSet<std::string> known_top_level_;  // Those met so far.

  // A call to libpsl costs as much as all else that a name goes through. So
  // where the list's text is at hand, it is asked only of names that may be
  // there.
  size_t calls_ = 0;
  std::vector<bool> names_;  // By Hash().
  std::vector<bool> wildcard_parents_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_PUBLIC_SUFFIXES_H_
