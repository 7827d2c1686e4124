#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "command.h"
#include "compile/rule_changes.h"
#include "json.h"
#include "location.h"
#include "output.h"
#include "url_source.h"
#include "urlsieve/compare.h"
#include "urlsieve/status_macros.h"
#include "verdicts.h"

namespace urlsieve::cli {
namespace {

class Diff : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("OLD", &old_path_, "The database in use").Required();
    options.Add("NEW", &new_path_, "The one to replace it").Required();
    options.Add("--summary", &summary_, "Count the rules, and list none");
    options.Add("--replay", &log_, "A list, a table or a log of requests")
        .ValueName("LOG");
    options.Add("--column", &column_, "The log's column of URLs")
        .ValueName("NAME|N");
    DeclareUrlFields(options, url_);
    options.Add("--max-newly-blocked", &max_newly_blocked_,
                "Fail if more of the log's requests would newly be blocked");
    location_.Declare(options);
  }

  absl::StatusOr<Exit> Run() override {
    if (max_newly_blocked_ && log_.empty()) {
      return absl::InvalidArgumentError("--max-newly-blocked needs --replay");
    }
    URLSIEVE_TRY(location_.CheckAreUsed({old_path_, new_path_}));
    URLSIEVE_ASSIGN(const Database before, location_.OpenDatabase(old_path_));
    URLSIEVE_ASSIGN(const Database after, location_.OpenDatabase(new_path_));
    URLSIEVE_ASSIGN(const auto changes, RuleChanges::Between(before, after));
    for (const auto& [name, feed] : changes.feeds)
      PrintFeed(changes, name, feed);
    if (changes.feeds.empty() && !json) Print("No rule has changed\n");
    if (!log_.empty()) URLSIEVE_TRY(Replay(before, after));
    return Exit::kOk;
  }

 private:
  void PrintFeed(const RuleChanges& changes, const std::string& name,
                 const RuleChanges::OfFeed& feed) {
    const std::string changed =
        feed.changed.empty()
            ? ""
            : ", " + WithCommas(feed.changed.size()) + " changed";
    Print(json ? Json::Object({{"feed", name},
                               {"added", feed.added.size()},
                               {"removed", feed.removed.size()},
                               {"changed", feed.changed.size()}})
                     .Line()
               : absl::StrCat(Printable(name), ": ",
                              WithCommas(feed.added.size()), " added, ",
                              WithCommas(feed.removed.size()), " removed",
                              changed, "\n"));
    if (summary_) return;
    Listing listing;
    const auto print = [&](const char* change, const char* sign,
                           const ListingList& list,
                           std::span<const uint32_t> places) {
      for (const uint32_t place : places) {
        list[place].CopyTo(listing, name);
        PrintListing(change, sign, listing);
      }
    };
    print("added", "+", changes.after, feed.added);
    print("removed", "-", changes.before, feed.removed);
    print("changed", "~", changes.after, feed.changed);
  }

  void PrintListing(const char* change, const char* sign,
                    const Listing& listing) {
    const std::string kind(RuleKindName(listing.action));
    if (json) {
      std::vector<Json::Member> members = ListingMembers(listing);
      members.insert(members.begin(), {"change", change});
      members.insert(members.begin() + 2, {"kind", kind});
      return Print(Json::Object(members).Line());
    }
    AppendPrintable(listing.rule, line_.assign(sign).append(" "));
    if (listing.action != RuleKind::kBlock) line_ += " (" + kind + ")";
    if (!listing.held_back.empty())
      line_.append(" (").append(listing.held_back) += ')';
    Print(line_.append(DetailsText(listing.details)).append("\n"));
  }

  absl::Status Replay(const Database& before, const Database& after) const {
    URLSIEVE_ASSIGN(Input log,
                    Input::Open(log_, {.column = column_, .url = url_}));
    URLSIEVE_ASSIGN(const Rehearsal result, Rehearse(before, after, log));
    // Otherwise a log that has just been rotated would pass any update.
    if (result.invalid == result.requests) {
      return absl::InvalidArgumentError(log_ + ": holds no URL to replay");
    }
    PrintUrls("newly_blocked", result.newly_blocked);
    PrintUrls("freed", result.freed);
    const uint64_t blocked = result.newly_blocked.requests;
    Print(json ? Json::Object({{"requests", result.requests},
                               {"invalid", result.invalid},
                               {"newly_blocked", blocked},
                               {"freed", result.freed.requests}})
                     .Line()
               : absl::StrCat("Of ", Counted(result.requests, "request"), ": ",
                              WithCommas(blocked), " newly blocked, ",
                              WithCommas(result.freed.requests), " freed, ",
                              WithCommas(result.invalid), " not web URLs\n"));
    if (blocked <= max_newly_blocked_.value_or(blocked)) {
      return absl::OkStatus();
    }
    return absl::FailedPreconditionError(
        absl::StrCat("newly blocked requests: ", blocked,
                     ", over --max-newly-blocked ", *max_newly_blocked_));
  }

  void PrintUrls(const char* label, const Rehearsal::Change& change) const {
    for (const auto& [url, requests, rule, feeds] : change.urls) {
      Print(json ? Json::Object({{"change", label},
                                 {"requests", requests},
                                 {"url", url},
                                 {"rule", rule},
                                 {"feeds", feeds}})
                       .Line()
                 : absl::StrCat(label, "\t", requests, "\t", Printable(url),
                                "\t", Printable(rule), "\t",
                                Printable(absl::StrJoin(feeds, ",")), "\n"));
    }
  }

  std::string old_path_;
  std::string new_path_;
  std::string log_;
  std::string column_;
  std::string url_;
  bool summary_ = false;
  std::optional<uint64_t> max_newly_blocked_;
  LocationOptions location_;
  std::string line_;
};

[[maybe_unused]] const bool kRegistered = Register(
    {"diff", "Compare two databases, and rehearse the change on real requests",
     "urlsieve diff live.sieve next.sieve --replay access.log "
     "--max-newly-blocked 100"},
    std::make_unique<Diff>());

}  // namespace
}  // namespace urlsieve::cli
