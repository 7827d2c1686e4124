#include "unpack/findings.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"
#include "base/words.h"

namespace urlsieve::unpack {
namespace {

constexpr size_t kMaxStepBytes = 256;
constexpr size_t kMaxUnreadParts = 1000;
constexpr size_t kLinksPerBatch = 256;
// Past this, a later reading may repeat a URL.
constexpr size_t kMaxRemembered = 200'000;

std::string_view HostAsWritten(std::string_view url) {
  static constexpr ByteSet kSlashes("/\\");
  static constexpr ByteSet kEnds("/\\?#)");
  if (const size_t colon = url.substr(0, 6).find(':'); colon != url.npos) {
    url.remove_prefix(colon + 1);
  }
  url.remove_prefix(kSlashes.Span(url));
  return url.substr(0, kEnds.Find(url));
}

}  // namespace

Findings::Scope::Scope(Findings& findings, std::string_view step)
    : findings_(findings) {
  if (step.empty()) return;
  if (way_size_ > 0) findings.way_ += " > ";
  findings.way_ += step.substr(0, kMaxStepBytes);
}

Findings::Scope::Scope(Findings& findings, Reading reading)
    : findings_(findings) {
  findings.reading_ = std::max(reading_, reading);
}

Findings::Scope::~Scope() {
  findings_.way_.resize(way_size_);
  findings_.reading_ = reading_;
}

Findings::Findings(const Screener& screener, bool report_clean)
    : report_clean_(report_clean),
      extractor_([this](std::span<const extract::FoundUrl> found) {
        return links_.empty() ? Screen(found) : MergeLinks(found);
      }),
      screener_(screener) {}

void Findings::Start(const Scanner::Callback& callback) {
  callback_ = &callback;
  Forget();
}

UnpackSummary Findings::End() { return std::exchange(summary_, {}); }

std::string_view Findings::Search(std::string_view bytes,
                                  std::span<const Link> links,
                                  uint64_t offset) {
  links_ = links;
  offset_ = offset;
  const std::string_view packed_format = extractor_.Finish(bytes);
  while (!links_.empty()) {
    merged_.clear();
    while (!links_.empty() && merged_.size() < kLinksPerBatch) TakeLink();
    Screen(merged_);
  }
  offset_ = 0;
  return packed_format;
}

void Findings::SearchAgain(Reading reading, std::string_view bytes,
                           std::span<const Link> links) {
  const Scope scope(*this, reading);
  Search(bytes, links);
}

void Findings::NoteUnread(const absl::Status& cause) {
  std::vector<UnreadPart>& unread = summary_.unread;
  if (cause.ok() || stopped() || unread.size() == kMaxUnreadParts) return;
  // An error comes up through each container that the part is read from.
  const bool is_told = std::ranges::any_of(unread, [&](const UnreadPart& part) {
    return part.part.starts_with(way_) && part.cause == cause;
  });
  if (!is_told) unread.push_back({way_, cause});
}

bool Findings::MergeLinks(std::span<const extract::FoundUrl> found) {
  merged_.clear();
  size_t first = 0;  // Of the present URL's readings.
  for (extract::FoundUrl reading : found) {
    if (reading.first) {
      while (!links_.empty() && links_[0].host_end <= reading.offset)
        TakeLink();
      first = merged_.size();
      if (!links_.empty() && links_[0].begin <= reading.offset) TakeLink();
    }
    reading.first = first == merged_.size();
    if (reading.first || reading.url != merged_[first].url)
      merged_.push_back(reading);
  }
  return Screen(merged_);
}

void Findings::TakeLink() {
  const Link& link = links_[0];
  for (const std::string& url : link.readings) {
    merged_.push_back(
        {url, link.begin, link.encodings, &url == link.readings.data()});
  }
  links_ = links_.subspan(1);
}

bool Findings::Screen(std::span<const extract::FoundUrl> readings) {
  summary_.stopped =
      stopped() ||
      !screener_.Screen(readings, [this](const auto& url, Result& result) {
        return Report(url, result);
      });
  return !stopped();
}

bool Findings::Report(const extract::FoundUrl& reading, Result& result) {
  if (!IsNew(reading.url, result)) return true;
  ++summary_.urls;
  if (result.verdict == Verdict::kClean && !report_clean_) return true;
  return (*callback_)({reading.url, offset_ + reading.offset, reading.encodings,
                       std::exchange(result, {}), way_});
}

bool Findings::IsNew(std::string_view url, const Result& result) {
  const bool is_clean = result.verdict == Verdict::kClean;
  if (is_clean && reading_ == Reading::kUnlikely) return false;
  const std::string_view host = HostAsWritten(url);
  const auto remember = [this](uint64_t key) {
    return seen_.size() < kMaxRemembered ? seen_.insert(key).second
                                         : !seen_.contains(key);
  };
  bool is_new = remember(absl::HashOf(host));
  if (!is_clean)
    is_new = remember(absl::HashOf(host, result.verdict, result.rule));
  return is_new || reading_ == Reading::kFirst;
}

}  // namespace urlsieve::unpack
