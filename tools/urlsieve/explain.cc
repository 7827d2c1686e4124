#include "absl/strings/str_format.h"
#include "command.h"
#include "output.h"
#include "screening.h"
#include "urlsieve/status_macros.h"
#include "verdicts.h"

namespace urlsieve::cli {
namespace {

const char* NameOf(Explanation::Answer answer) {
  if (answer == Explanation::Answer::kMaybe) return "maybe";
  return answer == Explanation::Answer::kAbsent ? "absent" : "skipped";
}

// A listing, and the further feeds that say just the same.
struct Match {
  Listing listing;
  std::vector<std::string> feeds;
};

std::vector<Match> Grouped(const std::vector<Listing>& listings) {
  std::vector<Match> matches;
  for (Listing listing : listings) {
    std::string feed = std::exchange(listing.feed, "");
    if (matches.empty() || matches.back().listing != listing) {
      matches.push_back({std::move(listing), {}});
    }
    matches.back().feeds.push_back(std::move(feed));
  }
  return matches;
}

std::string AsText(const Explanation& explanation) {
  std::string text;
  for (const Explanation::Link& link : explanation.links) {
    absl::StrAppendFormat(&text, "%-11s%s\n",
                          text.empty() ? "canonical" : "wraps",
                          link.canonical_url);
    for (const Explanation::Key& key : link.keys) {
      absl::StrAppendFormat(&text, "  key        %-9s%s\n", NameOf(key.answer),
                            key.text);
    }
    for (const auto& [listing, feeds] : Grouped(link.matches)) {
      absl::StrAppendFormat(&text, "  %-11s%s  [%s]%s%s",
                            std::string(RuleKindName(listing.action)),
                            Printable(listing.rule), JoinFeeds(feeds),
                            DetailsText(listing.details),
                            listing.overridden ? "  overridden" : "");
      if (!listing.held_back.empty())
        text.append("  ").append(listing.held_back);
      text += '\n';
    }
  }
  const Result& result = explanation.result;
  text.append("verdict    ").append(VerdictName(result.verdict));
  if (!result.rule.empty()) {
    absl::StrAppendFormat(&text, " by %s  [%s]", Printable(result.rule),
                          JoinFeeds(result.feeds));
  }
  if (!result.reason.empty()) text.append(": ").append(result.reason);
  if (!result.cause.ok()) {
    text += ": " + Printable(std::string(result.cause.message()));
  }
  return text + "\n";
}

Json AsJson(const Explanation::Link& link) {
  std::vector<Json> keys;
  keys.reserve(link.keys.size());
  for (const Explanation::Key& key : link.keys) {
    keys.push_back(
        Json::Object({{"key", key.text}, {"filter", NameOf(key.answer)}}));
  }
  std::vector<Json> matches;
  matches.reserve(link.matches.size());
  for (const auto& [listing, feeds] : Grouped(link.matches)) {
    matches.push_back(
        Json::Object({{"rule", listing.rule},
                      {"kind", RuleKindName(listing.action)},
                      {"feeds", feeds},
                      {"overridden", listing.overridden},
                      {"held_back", !listing.held_back.empty()}}));
  }
  return Json::Object({{"canonical", link.canonical_url},
                       {"keys", keys},
                       {"matches", matches}});
}

class Explain : public Command {
 public:
  void Declare(Options& options) override {
    screening_.Declare(options);
    options.Add("URL", &url_, "The URL to explain").Required();
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_ASSIGN(const Screener screener, screening_.Open());
    const Explanation explanation = screener.Explain(url_);
    if (!json) {
      Print(AsText(explanation));
      return Exit::kOk;
    }
    std::vector<Json> links;
    links.reserve(explanation.links.size());
    for (const Explanation::Link& link : explanation.links) {
      links.push_back(AsJson(link));
    }
    std::vector<Json::Member> members =
        VerdictMembers(url_, explanation.result);
    members.emplace_back("layers", links);
    Print(Json::Object(members).Line());
    return Exit::kOk;
  }

 private:
  ScreeningOptions screening_;
  std::string url_;
};

const bool kRegistered =
    Register({"explain", "Show the keys and rules behind a URL's verdict",
              "urlsieve explain -d blocklist.sieve http://www.bad.example/x"},
             std::make_unique<Explain>());

}  // namespace
}  // namespace urlsieve::cli
