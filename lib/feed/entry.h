// An entry is the text by which a feed lists one name, URL, address or range.
#ifndef URLSIEVE_FEED_ENTRY_H_
#define URLSIEVE_FEED_ENTRY_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace urlsieve::feed {

// Whether `text` has the shape of an entry. Stricter than a browser, which
// would take "1.5" for an address and "me@mail.example" for a site.
bool IsEntry(std::string_view text);

// A name with a dot in it, and nothing else.
bool IsHostName(std::string_view text);

// The same, if it is spelled as nearly all are. This is a vector check.
bool IsCanonicalName(std::string_view text);

// An address or a range, and nothing else but a port.
bool IsAddressEntry(std::string_view text);

bool HasScheme(std::string_view entry);

// Whether it has a mark such as "hxxp" or "[.]".
bool IsDefanged(std::string_view text);

// What a publisher may have meant by an entry that was defanged, escaped for
// HTML or padded with zeros. Empty if it can only mean itself.
std::vector<std::string> Spellings(std::string_view entry);

// Takes what a reader finds in a feed.
class Sink {
 public:
  enum class Kind : uint8_t { kListed, kException };

  virtual ~Sink() = default;

  // Says which line the calls that follow are about.
  void At(uint64_t number, std::string_view text) {
    line_number_ = number;
    line_ = text;
  }

  // Takes an entry in each of its spellings.
  void Add(std::string_view entry, Kind kind = Kind::kListed);

  virtual void AddVerbatim(std::string_view entry, Kind kind) = 0;

  // `reason` is a fixed phrase, fit for counting by.
  virtual void Skip(std::string_view reason) = 0;

  // The exceptions that follow apply to the entries that follow, and no others.
  virtual void StartSection() = 0;

  // True once there is no use in reading on.
  virtual bool failed() const { return false; }

 protected:
  uint64_t line_number() const { return line_number_; }
  std::string_view line() const { return line_; }

 private:
  uint64_t line_number_ = 0;
  std::string_view line_;
};

inline constexpr std::string_view kNotAnEntry = "not a name, URL or address";
inline constexpr std::string_view kLineTooLong =
    "over the limit of 2 MiB for a line";

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_ENTRY_H_
