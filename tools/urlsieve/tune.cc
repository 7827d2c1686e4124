// `urlsieve tune`: replays traffic against filters of many sizes.
#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_format.h"
#include "base/replace_file.h"
#include "command.h"
#include "db/rebuild.h"
#include "json.h"
#include "location.h"
#include "output.h"
#include "same_file.h"
#include "string_list.h"
#include "tune_chart.h"
#include "update/usual_places.h"
#include "url_source.h"
#include "urlsieve/filter.h"
#include "urlsieve/screener.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

using Kind = FilterChoice::Kind;
using Urls = std::span<const std::string_view>;

// A size is recommended if it has false positives on at most this share of
// URLs.
constexpr double kGoal = 0.001;

std::set<uint64_t> SizesToTry(const FilterInfo& current) {
  constexpr uint64_t kFewestKeys = 64;
  std::set<uint64_t> sizes = {std::max<uint64_t>(current.bits, 1)};
  for (const uint64_t bits_per_key : {2, 4, 6, 8, 12, 16, 24}) {
    const uint64_t bits = bits_per_key * std::max(current.keys, kFewestKeys);
    sizes.insert(std::min(bits, kMaxFilterBits));
  }
  return sizes;
}

absl::StatusOr<Counters> Replay(const Database& database, Urls urls) {
  constexpr size_t kBatchSize = 1024;
  const Screener screener(database);
  std::vector<Result> results(kBatchSize);
  for (size_t done = 0; done < urls.size(); done += kBatchSize) {
    const size_t count = std::min(kBatchSize, urls.size() - done);
    screener.CheckBatch(urls.subspan(done, count), results);
  }
  const Counters counters = screener.counters();
  if (counters.urls == counters.invalid) {
    return absl::InvalidArgumentError("the traffic has no web URL to replay");
  }
  return counters;
}

absl::StatusOr<std::vector<TunePoint>> TryAll(const Database& database,
                                              Urls urls) {
  const FilterInfo current = database.filter().info();
  std::vector<FilterChoice> filters;
  for (const Kind kind : {Kind::kBloom, Kind::kRibbon}) {
    for (const uint64_t bits : SizesToTry(current))
      filters.push_back({kind, bits});
  }
  std::vector<TunePoint> points;
  Progress progress;
  const auto add = [&](const FilterChoice& filter,
                       const Database& trial) -> absl::Status {
    const FilterInfo info = trial.filter().info();
    TunePoint point{.filter = filter.kind == Kind::kBloom ? "bloom" : "ribbon",
                    .bits = filter.bits};
    point.current = info.kind == current.kind && filter.bits == current.bits;
    if (progress.Due())
      progress.Show(point.filter + ", " + WithCommas(filter.bits) + " bits");
    // A database of the default size has marks that spare its filter.
    URLSIEVE_ASSIGN(const Counters counters,
                    Replay(point.current ? database : trial, urls));
    point.bytes = (info.bits + 7) / 8;
    point.bits_per_key = 1.0 * info.bits / std::max<uint64_t>(info.keys, 1);
    point.expected_error = info.expected_error;
    point.urls = counters.urls - counters.invalid;
    point.accesses_avoided = counters.accesses_avoided;
    point.false_positives = counters.false_positives;
    // A ribbon stops growing at about 32 bits a key.
    if (points.empty() || points.back().filter != point.filter ||
        points.back().bytes != point.bytes || point.current) {
      points.push_back(point);
    }
    return absl::OkStatus();
  };
  URLSIEVE_TRY(db::WithEachFilter(database, filters, add));
  return points;
}

std::string AsJson(const TunePoint& point) {
  return Json::Object({{"filter", point.filter},
                       {"bits", point.bits},
                       {"bytes", point.bytes},
                       {"bits_per_key", point.bits_per_key},
                       {"expected_error", point.expected_error},
                       {"urls", point.urls},
                       {"accesses_avoided", point.accesses_avoided},
                       {"false_positives", point.false_positives},
                       {"current", point.current}})
      .Line();
}

std::string AsTable(std::span<const TunePoint> points) {
  constexpr double kBarWidth = 20;
  const uint64_t most = std::max<uint64_t>(
      1, std::ranges::max(points, {}, &TunePoint::false_positives)
             .false_positives);
  std::string text = absl::StrFormat(
      "%s URLs replayed; * is the database's own filter\n\n"
      "%-7s %13s %11s %8s %20s %16s\n",
      WithCommas(points[0].urls), "filter", "bits", "bytes", "bits/key",
      "accesses avoided", "false positives");
  for (const TunePoint& point : points) {
    const size_t bar = std::ceil(kBarWidth * point.false_positives / most);
    absl::StrAppendFormat(
        &text, "%-7s %13s %11s %8.1f %12s %6.2f%% %16s%s%s\n",
        point.filter + (point.current ? "*" : ""), WithCommas(point.bits),
        WithCommas(point.bytes), point.bits_per_key,
        WithCommas(point.accesses_avoided), 100 * point.avoided_share(),
        WithCommas(point.false_positives), bar == 0 ? "" : " ",
        std::string(bar, '#'));
  }
  return text;
}

// A few busy hosts make up much of any traffic, and whether they pass is luck
// that changes with the list. So a size must meet the goal in theory too.
std::string Advice(std::span<const TunePoint> points) {
  std::string text = absl::StrFormat(
      "\nThe smallest with at most %g%% false positives, here and in theory:\n",
      100 * kGoal);
  for (const std::string filter : {"bloom", "ribbon"}) {
    const auto best = std::ranges::find_if(points, [&](const TunePoint& point) {
      return point.filter == filter && point.expected_error <= kGoal &&
             point.false_positives <= kGoal * point.urls;
    });
    text += best == points.end()
                ? absl::StrFormat("  no %s filter of these sizes\n", filter)
                : absl::StrFormat("  urlsieve compile --filter %s --bits %d\n",
                                  filter, best->bits);
  }
  return text;
}

class Tune : public Command {
 public:
  void Declare(Options& options) override {
    options
        .Add("-d,--database", &database_,
             "A compiled database; by default the configured one")
        .ValueName("DB");
    source_.Declare(options);
    options.Add("--svg", &svg_, "Draw the results in this file too")
        .IsOutput()
        .ValueName("FILE");
    location_.Declare(options);
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_TRY(source_.RefuseFiles());
    URLSIEVE_ASSIGN(database_, DatabaseOrUsual(database_));
    URLSIEVE_TRY(RefuseToOverwrite(database_, svg_));
    URLSIEVE_TRY(RefuseToOverwrite(source_.file, svg_));
    URLSIEVE_ASSIGN(const Database database,
                    location_.OpenOnlyDatabase(database_));
    StringList traffic;
    URLSIEVE_TRY(
        source_.AnswerAll([&](const UrlSource::Batch& batch, std::string&) {
          traffic.Append(batch.urls);
        }));
    URLSIEVE_ASSIGN(const auto points, TryAll(database, traffic.views()));
    if (json) {
      for (const TunePoint& point : points) Print(AsJson(point));
    } else {
      Print(AsTable(points) + Advice(points));
    }
    if (!svg_.empty()) URLSIEVE_TRY(ReplaceFile(svg_, DrawTuneChart(points)));
    return Exit::kOk;
  }

 private:
  std::string database_;
  UrlSource source_;
  std::string svg_;
  LocationOptions location_;
};

const bool kRegistered =
    Register({"tune", "Size the filter by replaying real traffic",
              "urlsieve tune -d blocklist.sieve -i access.log --svg sizes.svg"},
             std::make_unique<Tune>());

}  // namespace
}  // namespace urlsieve::cli
