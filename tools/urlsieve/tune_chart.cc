#include "tune_chart.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "absl/strings/str_format.h"
#include "output.h"

namespace urlsieve::cli {
namespace {

using Points = std::span<const TunePoint>;

constexpr int kPanelWidth = 460;
constexpr int kPlotLeft = 80;
constexpr int kPlotWidth = 350;
constexpr int kPlotTop = 90;
constexpr int kPlotHeight = 250;
constexpr int kPlotBottom = kPlotTop + kPlotHeight;

struct Series {
  const char* filter;
  const char* color;  // Told apart by the colour-blind too.
};
constexpr Series kSeries[] = {{"bloom", "#0072b2"}, {"ribbon", "#d55e00"}};

// Maps values to the range from 0 to 1. The ticks rise, and span all values.
struct Axis {
  struct Tick {
    double value;
    std::string label;
  };

  double Place(double value) const {
    const double low = scale(ticks.front().value);
    return (scale(value) - low) / (scale(ticks.back().value) - low);
  }

  std::function<double(double)> scale;
  std::vector<Tick> ticks;
};

Axis SizeAxis(Points points) {
  constexpr int kMostSteps = 6;
  const auto [least, most] = std::ranges::minmax(points, {}, &TunePoint::bytes);
  Axis axis{[](double bytes) { return std::log2(std::max(bytes, 1.0)); }, {}};
  const int low = std::floor(axis.scale(least.bytes));
  const int high = std::max<int>(low + 1, std::ceil(axis.scale(most.bytes)));
  const int step = (high - low - 1) / kMostSteps + 1;
  for (int power = low; power < high + step; power += step) {
    constexpr const char* kUnits[] = {"B", "KiB", "MiB", "GiB"};
    axis.ticks.push_back(
        {std::exp2(power),
         absl::StrFormat("%d %s", 1 << power % 10, kUnits[power / 10])});
  }
  return axis;
}

Axis ShareAxis(Points points) {
  constexpr int kSteps = 5;
  const double least =
      std::ranges::min(points, {}, &TunePoint::accesses_avoided)
          .avoided_share();
  int step = 20;
  for (const int finer : {10, 5, 2, 1}) {
    if (100 - kSteps * finer <= 100 * least) step = finer;
  }
  Axis axis{std::identity(), {}};
  for (int percent = 100 - kSteps * step; percent <= 100; percent += step) {
    axis.ticks.push_back({percent / 100.0, absl::StrFormat("%d%%", percent)});
  }
  return axis;
}

// Logarithmic, with zero a step below one.
Axis CountAxis(Points points) {
  const uint64_t most =
      std::ranges::max(points, {}, &TunePoint::false_positives).false_positives;
  Axis axis{[](double count) { return std::log10(std::max(count, 0.1)); },
            {{0, "0"}}};
  for (uint64_t count = 1;; count *= 10) {
    axis.ticks.push_back({static_cast<double>(count), WithCommas(count)});
    if (count >= most) return axis;
  }
}

std::string Text(double x, double y, const char* anchor,
                 const std::string& text, const char* style = "") {
  return absl::StrFormat(
      "<text x='%.1f' y='%.1f' text-anchor='%s'%s>%s</text>\n", x, y, anchor,
      style, text);
}

std::string Dot(double x, double y, const char* color) {
  return absl::StrFormat("<circle cx='%.1f' cy='%.1f' r='3.5' fill='%s'/>\n", x,
                         y, color);
}

std::string Ring(double x, double y) {
  return absl::StrFormat(
      "<circle cx='%.1f' cy='%.1f' r='7' fill='none' stroke='#222'/>\n", x, y);
}

std::string Panel(int index, const std::string& title, Points points,
                  const Axis& up,
                  const std::function<double(const TunePoint&)>& value) {
  const Axis across = SizeAxis(points);
  const int left = index * kPanelWidth + kPlotLeft;
  const auto x = [&](double at) {
    return left + kPlotWidth * across.Place(at);
  };
  const auto y = [&](double at) {
    return kPlotBottom - kPlotHeight * up.Place(at);
  };
  std::string svg =
      Text(left, kPlotTop - 16, "start", title, " font-weight='bold'") +
      Text(left + kPlotWidth / 2.0, kPlotBottom + 44, "middle", "filter size");
  for (const auto& [at, label] : up.ticks) {
    svg += absl::StrFormat("<path d='M%d %.1fh%d' stroke='#ddd'/>\n", left,
                           y(at), kPlotWidth) +
           Text(left - 10, y(at) + 4, "end", label);
  }
  for (const auto& [at, label] : across.ticks) {
    svg += absl::StrFormat("<path d='M%.1f %dv%d' stroke='#ddd'/>\n", x(at),
                           kPlotTop, kPlotHeight) +
           Text(x(at), kPlotBottom + 22, "middle", label);
  }
  for (const auto& [filter, color] : kSeries) {
    std::string line;
    for (const TunePoint& point : points) {
      if (point.filter != filter) continue;
      const double point_x = x(point.bytes);
      const double point_y = y(value(point));
      absl::StrAppendFormat(&line, "%.1f,%.1f ", point_x, point_y);
      svg += Dot(point_x, point_y, color);
      if (point.current) svg += Ring(point_x, point_y);
    }
    absl::StrAppendFormat(
        &svg,
        "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>\n",
        line, color);
  }
  return svg;
}

std::string Legend() {
  constexpr int kSpacing = 80;
  constexpr int kY = 30;
  std::string svg;
  int x = kPanelWidth + kPlotLeft + 4;
  for (const auto& [filter, color] : kSeries) {
    svg += Dot(x, kY, color) + Text(x + 10, kY + 4, "start", filter);
    x += kSpacing;
  }
  return svg + Ring(x, kY) +
         Text(x + 13, kY + 4, "start", "the database's own filter");
}

}  // namespace

std::string DrawTuneChart(Points points) {
  const std::string title =
      "Filter sizes, tried on " + WithCommas(points[0].urls) + " URLs";
  return absl::StrFormat(
             "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' "
             "height='%2$d' viewBox='0 0 %1$d %2$d' font-family='sans-serif' "
             "font-size='12' fill='#222'>\n<title>%3$s</title>\n"
             "<rect width='%1$d' height='%2$d' fill='#fff'/>\n",
             2 * kPanelWidth + 10, kPlotBottom + 64, title) +
         Text(kPlotLeft, 35, "start", title, " font-size='17'") + Legend() +
         Panel(0, "Accesses avoided", points, ShareAxis(points),
               &TunePoint::avoided_share) +
         Panel(1, "False positives", points, CountAxis(points),
               &TunePoint::false_positives) +
         "</svg>\n";
}

}  // namespace urlsieve::cli
