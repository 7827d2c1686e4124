#include "urlsieve/publish.h"

#include <algorithm>
#include <utility>

#include "base/no_throw.h"
#include "base/status.h"
#include "db/rebuild.h"
#include "fleet/delta.h"
#include "fleet/release.h"
#include "fleet/retirement.h"

namespace urlsieve {
namespace fleet {
namespace {

// The deltas may grow to this part of what an edge downloads of a base.
constexpr uint64_t kStartBytesPerDeltaByte = 4;

class Publisher {
 public:
  Publisher(const Database& database, const std::string& folder,
            const SecretKey& key)
      : database_(database), folder_(folder), key_(key) {}

  absl::StatusOr<Publication> Publish(std::chrono::seconds valid_for) {
    URLSIEVE_TRY(folder_.Make());
    URLSIEVE_ASSIGN(const Descriptor lock, folder_.Lock());
    const absl::StatusOr<Manifest> last = ReadLastManifest();
    URLSIEVE_ASSIGN(
        report_.new_base_reason,
        last.ok() ? WriteDelta(*last) : WhyNoManifest(last.status()));
    if (!report_.new_base_reason.empty()) URLSIEVE_TRY(WriteBase());

    // By the clock, so that it still rises after the folder has been lost.
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    next_.serial = std::max<uint64_t>(last.ok() ? last->serial + 1 : 0,
                                      now / std::chrono::microseconds(1));
    next_.published_at = now / std::chrono::seconds(1);
    next_.valid_until =
        (std::chrono::ceil<std::chrono::seconds>(now) + valid_for).count();
    URLSIEVE_TRY(folder_.Write(Manifest::kFile, next_.Sign(key_)));

    report_.serial = next_.serial;
    report_.valid_until = next_.valid_until;
    const absl::StatusOr<uint64_t> removed = RemoveRetiredFiles(
        folder_, next_, last.ok() ? last->valid_until : next_.valid_until);
    URLSIEVE_TRY(About("published, but old files are left", removed.status()));
    report_.files_removed = *removed;
    return report_;
  }

 private:
  // Only what this key has signed is built on, or we would sign what a stranger
  // has put in the folder.
  absl::StatusOr<Manifest> ReadLastManifest() const {
    URLSIEVE_ASSIGN(const std::string bytes, folder_.ReadManifest());
    return Manifest::Verify(bytes, {&key_.public_key(), 1});
  }

  absl::StatusOr<std::string> WhyNoManifest(const absl::Status& status) const {
    if (absl::IsNotFound(status)) return "the first version";
    if (absl::IsUnauthenticated(status))
      return "the last version is damaged, or signed with another key";
    if (!absl::IsDataLoss(status))
      return About(Concat(folder_.name(), Manifest::kFile), status);
    URLSIEVE_ASSIGN(const std::vector<std::string> files, folder_.List());
    if (!files.empty()) return "the last manifest is damaged";
    return absl::FailedPreconditionError(
        Concat(folder_.name(), Manifest::kFile,
               ": some other file is there; left as it is"));
  }

  // Returns why it takes a new base instead, if it does.
  absl::StatusOr<std::string> WriteDelta(const Manifest& last) {
    const absl::StatusOr<Release> release = Release::Load(folder_, last, {});
    if (!release.ok()) return std::string(release.status().message());
    const FilterInfo old_filter =
        release->base->keys(db::Side::kThreat)->filter->info();
    if (old_filter.kind != database_.filter().info().kind)
      return "another kind of filter";

    const uint64_t most = last.base.start_bytes / kStartBytesPerDeltaByte;
    const absl::StatusOr<std::optional<Delta>> delta =
        FindDelta(*release, *db::Access::ReaderOf(database_),
                  most - std::min(most, last.deltas_bytes));
    // If the fault is in the new database, writing it as a base fails too.
    if (!delta.ok()) return std::string(delta.status().message());
    if (!delta->has_value()) return "the deltas have grown";

    const auto& [bytes, added, removed] = **delta;
    next_ = last;
    report_.added = added;
    report_.removed = removed;
    report_.download_bytes = bytes.size();
    if (bytes.empty()) return "";
    const std::string deltas = release->deltas + bytes;
    // No edge is to be the first to find that they cannot be applied.
    URLSIEVE_TRY(
        db::Reader::Patched(release->base, deltas, folder_.name()).status());
    NameDeltas(deltas);
    URLSIEVE_TRY(folder_.Write(next_.deltas_file(), deltas));
    return "";
  }

  void NameDeltas(std::string_view deltas) {
    next_.deltas_bytes = deltas.size();
    next_.deltas_digest = Digest(deltas, Manifest::kDigestBytes);
  }

  absl::Status WriteBase() {
    db::Reader::Shared reader = db::Access::ReaderOf(database_);
    if (reader->info().id !=
        reader->base().info().id) {  // It has deltas itself.
      URLSIEVE_ASSIGN(const Database whole, db::WithFilter(database_, {}));
      reader = db::Access::ReaderOf(whole);
    }
    const db::Storage& storage = reader->base().storage();
    absl::StatusOr<std::string> bytes = storage.Read(0, storage.size());
    URLSIEVE_TRY(About(reader->name(), bytes.status()));

    Manifest::Base& base = next_.base;
    base.name = Digest(*bytes, Manifest::kNameBytes);
    base.bytes = bytes->size();
    base.start_bytes = std::min(
        base.bytes, PageDigests::PagesIn(reader->base().start_bytes()) *
                        PageDigests::kPageBytes);
    const std::string digests = PageDigests::Of(*bytes, base.name);
    base.pages_digest = Digest(digests, Manifest::kDigestBytes);
    NameDeltas("");
    report_.download_bytes = base.start_bytes + digests.size();

    URLSIEVE_TRY(
        About(reader->name(),
              db::Segment::Open(db::BorrowedStorage(*bytes)).status()));
    URLSIEVE_TRY(folder_.Write(next_.base_file(), *bytes));
    return folder_.Write(next_.digests_file(), digests);
  }

  const Database& database_;
  const LocalFolder folder_;
  const SecretKey& key_;
  Manifest next_;
  Publication report_;
};

}  // namespace
}  // namespace fleet

absl::StatusOr<Publication> Publish(const Database& database,
                                    const std::string& folder,
                                    const PublishOptions& options) {
  return NoThrow([&]() -> absl::StatusOr<Publication> {
    if (options.valid_for.count() < 1 ||
        options.valid_for > std::chrono::years(10)) {
      return absl::InvalidArgumentError(
          "a version must be valid for a second to ten years");
    }
    if (folder.empty())
      return absl::InvalidArgumentError("the folder has no name");
    URLSIEVE_ASSIGN(const fleet::SecretKey key,
                    fleet::SecretKey::Read(options.key_file));
    return fleet::Publisher(database, folder, key).Publish(options.valid_for);
  });
}

}  // namespace urlsieve
