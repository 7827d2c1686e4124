#include "live/origin.h"

#include <filesystem>
#include <optional>
#include <utility>

#include "base/file.h"
#include "base/status.h"

namespace urlsieve::live {
namespace {

class AtPath : public Origin {
 public:
  explicit AtPath(std::string path) : name_(std::move(path)) {
    // A daemon may change its directory before it reloads.
    std::error_code ignored;
    path_ = std::filesystem::absolute(name_, ignored);
  }

  std::string name() const override { return name_; }

  absl::StatusOr<std::unique_ptr<db::Storage>> OpenIfChanged() override {
    URLSIEVE_ASSIGN(File file, File::Open(path_));
    opened_ = file.version();
    if (opened_ == accepted_) return nullptr;
    return db::FileStorage(std::move(file));
  }

  void Accept() override { accepted_ = opened_; }

 private:
  std::string name_;
  std::string path_;
  std::optional<File::Version> opened_;
  std::optional<File::Version> accepted_;
};

}  // namespace

std::unique_ptr<Origin> FileOrigin(std::string path) {
  return std::make_unique<AtPath>(std::move(path));
}

absl::StatusOr<db::Reader::Shared> LoadIfChanged(Origin& origin, bool preload) {
  absl::StatusOr<std::unique_ptr<db::Storage>> storage = origin.OpenIfChanged();
  URLSIEVE_TRY(About(origin.name(), storage.status()));
  if (*storage == nullptr) return nullptr;
  URLSIEVE_ASSIGN(db::Reader::Shared reader,
                  db::Reader::Open(*std::move(storage), origin.name()));
  if (preload) {
    URLSIEVE_ASSIGN(reader, db::Reader::Preload(reader));
  }
  origin.Accept();
  return reader;
}

}  // namespace urlsieve::live
