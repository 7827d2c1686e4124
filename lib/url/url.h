#ifndef URLSIEVE_URL_URL_H_
#define URLSIEVE_URL_URL_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "url/split.h"

namespace urlsieve::url {

// Bytes that suggest a table row or a sentence, and not a host.
inline constexpr std::string_view kProseMarks = " ,;\"'";

struct Paths {
  std::string_view resolved;
  std::string_view unresolved;  // See CanonicalizePath. Usually empty.
};

// A URL in canonical parts. They point into the parsed text where that is
// canonical already, and otherwise into buffers that the next Parse() reuses.
class Url {
 public:
  enum class Shortcuts { kOn, kOff };

  // Tests turn the vector checks off, to compare the two ways.
  explicit Url(Shortcuts shortcuts = Shortcuts::kOn)
      : shortcuts_(shortcuts == Shortcuts::kOn) {}
  Url(const Url&) = delete;

  // Canonicalizes the host. An error's message is a fixed phrase.
  absl::Status Parse(std::string_view text);

  std::string_view host() const { return host_; }

  // Each is canonicalized on the first call, since most URLs never need it.
  const Paths& paths();
  std::optional<std::string_view> query();

  // The parts as they were written.
  const RawParts& raw() const { return raw_; }

  // The tail as it was written, less the whitespace that a browser drops.
  std::string_view StrippedTail();

  // Schemeless, with one of kProseMarks in its host as written.
  bool LooksLikeProse() const;

  // Where the text can stand for other URLs than this one, appends those.
  bool is_ambiguous() const {
    return raw_.may_be_defanged || !trimmed_.empty();
  }
  void AppendOtherReadings(std::vector<std::string>& readings);

  void AppendTo(std::string& out);
  std::string ToString();

 private:
  bool PassedQuickCheck() const { return host_.data() == raw_.host.data(); }

  bool shortcuts_;
  RawParts raw_;
  std::string_view host_;
  std::string_view trimmed_;  // The spaces beyond ASCII that followed the URL.
  bool tail_is_stripped_ = false;
  Paths paths_;          // Empty until it is known.
  size_t path_end_ = 0;  // In the raw tail.
  std::optional<std::string_view> query_;
  struct {
    std::string text, host, tail, path, unresolved_path, query;
  } buffers_;
};

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_URL_H_
