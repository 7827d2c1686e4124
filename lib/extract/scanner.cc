#include "urlsieve/scanner.h"

#include <span>
#include <utility>

#include "base/no_throw.h"
#include "extract/extractor.h"
#include "extract/reading_screener.h"

namespace urlsieve {

class Scanner::State {
 public:
  State(const Screener& screener, const ScanOptions& options)
      : screener_(screener),
        options_(options),
        extractor_([this](std::span<const extract::FoundUrl> readings) {
          summary_.stopped = !Screen(readings);
          return !summary_.stopped;
        }) {}

  void set_callback(const Callback& callback) { callback_ = &callback; }
  extract::Extractor& extractor() { return extractor_; }

  ScanSummary Finish(std::string_view chunk) {
    summary_.packed_format = extractor_.Finish(chunk);
    return std::exchange(summary_, {});
  }

 private:
  bool Screen(std::span<const extract::FoundUrl> readings) {
    return screener_.Screen(readings, [this](const auto& url, Result& result) {
      return Report(url, result);
    });
  }

  bool Report(const extract::FoundUrl& reading, Result& result) {
    ++summary_.urls;
    if (result.verdict == Verdict::kClean && !options_.report_clean) {
      return true;
    }
    return (*callback_)({reading.url, reading.offset, reading.encodings,
                         std::exchange(result, {})});
  }

  extract::ReadingScreener screener_;
  const Callback* callback_ = nullptr;
  const ScanOptions options_;
  extract::Extractor extractor_;
  ScanSummary summary_;
};

Scanner::Scanner(const Screener& screener, Callback callback,
                 const ScanOptions& options)
    : screener_(&screener), callback_(std::move(callback)), options_(options) {}

Scanner::Scanner(Scanner&&) noexcept = default;
Scanner& Scanner::operator=(Scanner&&) noexcept = default;
Scanner::~Scanner() = default;

template <typename Step>
void Scanner::Try(const Step& step) noexcept {
  if (!error_.ok()) return;
  error_ = NoThrow([&] {
    if (state_ == nullptr)
      state_ = std::make_unique<State>(*screener_, options_);
    state_->set_callback(callback_);
    step();
    return absl::OkStatus();
  });
  if (error_.ok()) return;
  state_ = nullptr;
  extract::TellOfFailure(callback_, error_);
}

uint64_t Scanner::SelectPart(uint64_t begin, uint64_t end) {
  Try([&] { begin = state_->extractor().SelectPart(begin, end); });
  return begin;
}

bool Scanner::Feed(std::string_view chunk) {
  bool wants_more = false;
  Try([&] { wants_more = state_->extractor().Feed(chunk); });
  return wants_more;
}

ScanSummary Scanner::Finish(std::string_view chunk) {
  ScanSummary summary;
  Try([&] { summary = state_->Finish(chunk); });
  summary.error = std::exchange(error_, absl::OkStatus());
  return summary;
}

}  // namespace urlsieve
