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

const char* NameOf(RuleKind kind) {
  if (kind == RuleKind::kBlock) return "block";
  return kind == RuleKind::kAllow ? "allow" : "exception";
}

std::string AsText(const Explanation& explanation) {
  std::string text;
  for (const Explanation::Layer& layer : explanation.layers) {
    absl::StrAppendFormat(&text, "%-11s%s\n",
                          text.empty() ? "canonical" : "wraps",
                          layer.canonical_url);
    for (const Explanation::Key& key : layer.keys) {
      absl::StrAppendFormat(&text, "  key        %-9s%s\n", NameOf(key.answer),
                            key.text);
    }
    for (const Explanation::Match& match : layer.matches) {
      absl::StrAppendFormat(&text, "  %-11s%s  [%s]%s\n", NameOf(match.kind),
                            Printable(match.rule), JoinFeeds(match.feeds),
                            match.overridden ? "  overridden" : "");
    }
  }
  const Result& result = explanation.result;
  text.append("verdict    ").append(VerdictName(result.verdict));
  if (!result.rule.empty()) {
    absl::StrAppendFormat(&text, " by %s  [%s]", Printable(result.rule),
                          JoinFeeds(result.feeds));
  }
  if (!result.cause.ok()) {
    text += ": " + Printable(std::string(result.cause.message()));
  }
  return text + "\n";
}

Json AsJson(const Explanation::Layer& layer) {
  std::vector<Json> keys;
  keys.reserve(layer.keys.size());
  for (const Explanation::Key& key : layer.keys) {
    keys.push_back(
        Json::Object({{"key", key.text}, {"filter", NameOf(key.answer)}}));
  }
  std::vector<Json> matches;
  matches.reserve(layer.matches.size());
  for (const Explanation::Match& match : layer.matches) {
    matches.push_back(Json::Object({{"rule", match.rule},
                                    {"kind", NameOf(match.kind)},
                                    {"feeds", match.feeds},
                                    {"overridden", match.overridden}}));
  }
  return Json::Object({{"canonical", layer.canonical_url},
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
    std::vector<Json> layers;
    layers.reserve(explanation.layers.size());
    for (const Explanation::Layer& layer : explanation.layers) {
      layers.push_back(AsJson(layer));
    }
    std::vector<Json::Member> members =
        VerdictMembers(url_, explanation.result);
    members.emplace_back("layers", layers);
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
