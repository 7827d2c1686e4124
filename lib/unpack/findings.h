#ifndef URLSIEVE_UNPACK_FINDINGS_H_
#define URLSIEVE_UNPACK_FINDINGS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_tables.h"
#include "extract/extractor.h"
#include "extract/reading_screener.h"
#include "unpack/links.h"
#include "urlsieve/unpack.h"

namespace urlsieve::unpack {

// Screens the URLs in parts, and tells the caller of each once, with its way.
class Findings {
 public:
  // Bytes may be read more than once. Later readings report only what is new.
  enum class Reading : uint8_t {
    kFirst,
    kForPassedOver,  // A URL is new if its host is, or its rule on that host.
    kUnlikely,       // The same, but clean URLs are left out.
  };

  // While it lives, what is found is in this part of the present one, or in
  // such a reading of it.
  class Scope {
   public:
    Scope(Findings& findings, std::string_view step);
    Scope(Findings& findings, Reading reading);
    Scope(const Scope&) = delete;
    ~Scope();

   private:
    Findings& findings_;
    const size_t way_size_ = findings_.way_.size();
    const Reading reading_ = findings_.reading_;
  };

  Findings(const Screener& screener, bool report_clean);

  void Start(const Scanner::Callback& callback);
  UnpackSummary End();
  bool stopped() const { return summary_.stopped; }

  // Makes every URL new again.
  void Forget() { seen_.clear(); }

  // Searches bytes that are at `offset` in the part. Returns the first
  // compressed format that it met in them, or nothing.
  std::string_view Search(std::string_view bytes,
                          std::span<const Link> links = {},
                          uint64_t offset = 0);
  void SearchAgain(Reading reading, std::string_view bytes,
                   std::span<const Link> links = {});

  // Takes a part in pieces. Search() takes the last.
  void Feed(std::string_view bytes) { extractor_.Feed(bytes); }
  bool has_met_packed() const { return !extractor_.packed_format().empty(); }

  // Notes that the present part was not read whole, unless `cause` is success.
  void NoteUnread(const absl::Status& cause);

 private:
  bool MergeLinks(std::span<const extract::FoundUrl> found);
  void TakeLink();
  bool Screen(std::span<const extract::FoundUrl> readings);
  bool Report(const extract::FoundUrl& reading, Result& result);
  bool IsNew(std::string_view url, const Result& result);

  const bool report_clean_;
  const Scanner::Callback* callback_ = nullptr;
  extract::Extractor extractor_;
  extract::ReadingScreener screener_;

  std::string way_;
  Reading reading_ = Reading::kFirst;
  uint64_t offset_ = 0;
  std::span<const Link> links_;  // Those that are still to come.
  std::vector<extract::FoundUrl> merged_;
  HashSet<uint64_t> seen_;
  UnpackSummary summary_;
};

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_FINDINGS_H_
