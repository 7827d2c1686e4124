#include "compile/rule_changes.h"

#include <tuple>

#include "base/status.h"
#include "db/reader.h"

namespace urlsieve {
namespace {

auto TermsOf(const rule::ListingView& listing) {
  return std::tie(listing.important, listing.hold, listing.details);
}

// One database's listings, read in the order of its file.
class FileCursor {
 public:
  explicit FileCursor(const Database& database)
      : reader_(*db::Access::ReaderOf(database)) {}

  bool done() const { return next_ == stream_.end(); }
  void Advance() { ++next_; }
  const rule::ListingView& listing() const { return *next_; }
  const std::string& feed() const {
    return reader_.info().feeds[listing().feed].name;
  }
  absl::Status status() const { return About(reader_.name(), status_); }

  std::strong_ordering operator<=>(const FileCursor& other) const {
    if (done() || other.done()) return done() <=> other.done();
    return db::OrderInFile(listing().rule, other.listing().rule);
  }

 private:
  const db::Reader& reader_;
  absl::Status status_;
  db::ListingStream stream_ = reader_.Listings(status_);
  std::ranges::iterator_t<db::ListingStream> next_ = stream_.begin();
};

// Reads both files side by side, and keeps all but the pairs that are alike.
// Listings that are out of step, such as those of deltas, only cost memory.
absl::Status KeepUnlike(const Database& before, const Database& after,
                        RuleChanges& changes) {
  FileCursor was(before);
  FileCursor is(after);
  while (!was.done() || !is.done()) {
    const std::strong_ordering order = was <=> is;
    const bool is_alike =
        order == 0 && was.listing().rule == is.listing().rule &&
        was.listing().kind == is.listing().kind && was.feed() == is.feed() &&
        TermsOf(was.listing()) == TermsOf(is.listing());
    if (order <= 0) {
      if (!is_alike) changes.before.Add(was.listing());
      was.Advance();
    }
    if (order >= 0) {
      if (!is_alike) changes.after.Add(is.listing());
      is.Advance();
    }
  }
  URLSIEVE_TRY(was.status());
  return is.status();
}

// A sorted list, read in order.
class ListCursor {
 public:
  ListCursor(const Database& database, const ListingList& list)
      : feeds_(database.info().feeds), list_(list) {}

  bool done() const { return next_ == list_.size(); }
  uint32_t place() const { return next_; }
  void Advance() { ++next_; }
  rule::ListingView listing() const { return list_[next_]; }
  const std::string& feed() const { return feeds_[listing().feed].name; }

  // One that is done comes last.
  std::strong_ordering operator<=>(const ListCursor& other) const {
    if (done() || other.done()) return done() <=> other.done();
    const auto order = OrderOf(listing().rule, other.listing().rule);
    if (order != 0) return order;
    return std::tuple(listing().kind, std::string_view(feed())) <=>
           std::tuple(other.listing().kind, std::string_view(other.feed()));
  }

 private:
  const std::vector<FeedInfo>& feeds_;
  const ListingList& list_;
  size_t next_ = 0;
};

}  // namespace

absl::StatusOr<RuleChanges> RuleChanges::Between(const Database& before,
                                                 const Database& after) {
  RuleChanges changes;
  URLSIEVE_TRY(KeepUnlike(before, after, changes));
  changes.before.Sort(before.info().feeds);
  changes.after.Sort(after.info().feeds);
  for (ListCursor was(before, changes.before), is(after, changes.after);
       !was.done() || !is.done();) {
    const std::strong_ordering order = was <=> is;
    if (order < 0) changes.feeds[was.feed()].removed.push_back(was.place());
    if (order > 0) changes.feeds[is.feed()].added.push_back(is.place());
    if (order == 0 && TermsOf(was.listing()) != TermsOf(is.listing())) {
      changes.feeds[is.feed()].changed.push_back(is.place());
    }
    if (order <= 0) was.Advance();
    if (order >= 0) is.Advance();
  }
  return changes;
}

}  // namespace urlsieve
