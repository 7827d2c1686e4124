#include <utility>

#include "base/no_throw.h"
#include "unpack/opener.h"
#include "urlsieve/unpack.h"

namespace urlsieve {
namespace {

class ReaderSource : public io::Source {
 public:
  explicit ReaderSource(const UnpackingScanner::Reader& read) : read_(read) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    return read_(out);
  }

 private:
  const UnpackingScanner::Reader& read_;
};

}  // namespace

class UnpackingScanner::State : public unpack::Opener {
 public:
  using Opener::Opener;

  void Scan(const unpack::Label& label, std::string_view bytes) {
    budget.AddInput(bytes.size());
    Open(label, bytes);
  }

  void Scan(const unpack::Label& label, const Reader& read) {
    ReaderSource source(read);
    Open(label, source, unpack::Chunks::Origin::kInput);
  }
};

UnpackingScanner::UnpackingScanner(const Screener& screener,
                                   Scanner::Callback callback,
                                   const UnpackOptions& options)
    : screener_(&screener), callback_(std::move(callback)), options_(options) {}

UnpackingScanner::UnpackingScanner(UnpackingScanner&&) noexcept = default;
UnpackingScanner& UnpackingScanner::operator=(UnpackingScanner&&) noexcept =
    default;
UnpackingScanner::~UnpackingScanner() = default;

template <typename Input>
UnpackSummary UnpackingScanner::Try(const Input& input,
                                    std::string_view name) noexcept {
  const absl::Status error = NoThrow([&] {
    if (state_ == nullptr)
      state_ = std::make_unique<State>(*screener_, options_);
    state_->findings.Start(callback_);
    state_->budget.Start();
    state_->Scan({.file_name = std::string(name)}, input);
    return absl::OkStatus();
  });
  UnpackSummary summary =
      state_ != nullptr ? state_->findings.End() : UnpackSummary();
  if (error.ok()) return summary;
  state_ = nullptr;
  const absl::Status noted = NoThrow([&] {
    summary.unread.push_back({"", error});
    return absl::OkStatus();
  });
  if (!noted.ok()) extract::TellOfFailure(callback_, error);
  return summary;
}

UnpackSummary UnpackingScanner::Scan(std::string_view bytes,
                                     std::string_view name) {
  return Try(bytes, name);
}

UnpackSummary UnpackingScanner::Scan(const Reader& read,
                                     std::string_view name) {
  return Try(read, name);
}

}  // namespace urlsieve
