#include "compile/public_suffixes.h"

#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/file.h"
#include "base/words.h"

namespace urlsieve {
namespace {

time_t ModifiedAt(const char* path) {
  struct stat info{};
  return stat(path, &info) == 0 ? info.st_mtime : 0;
}

std::string ContentsOf(const char* path) {
  const absl::StatusOr<File> file = File::Open(path);
  return file.ok() ? file->ReadAll().value_or("") : "";
}

// psl_latest() takes the newest of its own data, the text that they were built
// from and the distribution's file, which is built from that text minutes
// later. Empty unless the text is that list.
std::string TextOfLatestList() {
  constexpr time_t kTimeToBuild = 600;
  const char* const path = psl_builtin_filename();
  const time_t latest = std::max(
      psl_builtin_file_time(), ModifiedAt(psl_dist_filename()) - kTimeToBuild);
  return ModifiedAt(path) < latest ? "" : ContentsOf(path);
}

// The file that psl_latest() takes, or null if it takes libpsl's own data.
const char* LatestFile() {
  const char* const path = std::ranges::max(
      {psl_dist_filename(), psl_builtin_filename()}, {}, ModifiedAt);
  return ModifiedAt(path) > psl_builtin_file_time() ? path : nullptr;
}

std::string VersionOfLatestList() {
  const char* const path = LatestFile();
  const time_t time =
      path != nullptr ? ModifiedAt(path) : psl_builtin_file_time();
  const std::string contents =
      path != nullptr ? ContentsOf(path) : psl_builtin_sha1sum();
  return absl::StrCat(
      absl::FormatTime("%Y-%m-%d", absl::FromTimeT(time), absl::UTCTimeZone()),
      " ",
      absl::Hex(XXH3_64bits(contents.data(), contents.size()) >> 32,
                absl::kZeroPad8));
}

}  // namespace

PublicSuffixes::PublicSuffixes()
    : list_(psl_latest(nullptr), psl_free), version_(VersionOfLatestList()) {}

size_t PublicSuffixes::Hash(std::string_view name) {
  return XXH3_64bits(name.data(), name.size()) % kIndexBits;
}

void PublicSuffixes::IndexText() {
  const std::string text = TextOfLatestList();
  if (text.empty()) return;
  names_.resize(kIndexBits);
  wildcard_parents_.resize(kIndexBits);
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = Trim(TakeUntil(rest, '\n'));
    if (line.empty() || IsComment(line)) continue;
    std::string_view name = TakeWord(line);
    if (ConsumePrefix(name, "*.")) wildcard_parents_[Hash(name)] = true;
    names_[Hash(name)] = true;
  }
}

bool PublicSuffixes::Contains(std::string_view host) {
  constexpr size_t kCallsThatRepayAnIndex = 5000;
  if (++calls_ == kCallsThatRepayAnIndex) IndexText();
  return MayContain(host) &&
         psl_is_public_suffix(list_.get(), std::string(host).c_str()) != 0;
}

bool PublicSuffixes::HasKnownTopLevel(std::string_view name) {
  const std::string_view label = name.substr(name.rfind('.') + 1);
  if (known_top_level_.contains(ToAbsl(label))) return true;
  // Some have no rule of their own, but only such as "co.za" or "*.np".
  const bool is_known =
      IsOneOf(label, {"example", "test", "invalid"}) ||
      std::ranges::any_of(std::array{"", "co."}, [&](const char* before) {
        return psl_is_public_suffix2(list_.get(), Concat(before, label).c_str(),
                                     PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE) != 0;
      });
  if (is_known) known_top_level_.emplace(label);
  return is_known;
}

// The text has international names in UTF-8, and hosts have them in Punycode.
bool PublicSuffixes::MayContain(std::string_view host) const {
  const size_t dot = host.find('.');
  return names_.empty() || dot == host.npos || names_[Hash(host)] ||
         wildcard_parents_[Hash(host.substr(dot + 1))] || host.contains("xn--");
}

}  // namespace urlsieve
