// Files of Zeek's Intelligence Framework.
#include <string>
#include <vector>

#include "feed/entry.h"
#include "feed/lines.h"

namespace urlsieve::feed {
namespace {

constexpr std::string_view kFieldsLine = "#fields\t";

bool Recognizes(const Sample& sample) {
  return sample.Mostly([](auto& line) { return line.contains("\tIntel::"); });
}

void Split(std::string_view line, std::vector<std::string_view>& cells) {
  cells.clear();
  while (!line.empty()) {
    const std::string_view cell = TakeUntil(line, '\t');
    cells.push_back(cell == "-" ? std::string_view() : cell);
  }
}

class Intel {
 public:
  explicit Intel(Feed& feed) : feed_(feed) {
    SetFields("indicator\tindicator_type");
  }

  bool ReadLine(std::string_view line) {
    if (ConsumePrefix(line, kFieldsLine)) {
      SetFields(line);
    } else if (!line.starts_with('#')) {
      Split(line, cells_);
      const bool is_cut =
          cells_.size() < names_.size() && feed_.text.ends_mid_line();
      if (is_cut || !Cell(type_).starts_with("Intel::")) return false;
      feed_.sink.Take(ReadRow());
    }
    return true;
  }

 private:
  void SetFields(std::string_view line) {
    header_ = line;
    Split(header_, names_);
    const auto find = [this](std::string_view name) -> size_t {
      return std::ranges::find(names_, name) - names_.begin();
    };
    indicator_ = find("indicator");
    type_ = find("indicator_type");
    description_ = find("meta.desc");
    url_ = find("meta.url");
    whitelist_ = find("meta.whitelist");
  }

  std::string_view Cell(size_t column) const {
    return column < std::min(cells_.size(), names_.size()) ? cells_[column]
                                                           : "";
  }

  Finding ReadRow() {
    Finding finding = {Cell(indicator_)};
    finding.details = {Cell(description_), Cell(url_)};
    if (!feed_.where.Selects(names_, cells_)) {
      finding.skip = kNotSelected;
    } else if (!IsOneOf(Cell(type_), {"Intel::DOMAIN", "Intel::URL",
                                      "Intel::ADDR", "Intel::SUBNET"})) {
      finding.skip = kOtherType;
    } else if (IsOn(Cell(whitelist_)) && !feed_.options.overrides() &&
               !feed_.where.Overrules("meta.whitelist")) {
      finding.skip = kAllowed;
    } else if (!IsEntry(finding.text)) {
      finding.skip = kNotUnderstood;
    }
    return finding;
  }

  Feed& feed_;
  std::string header_;
  std::vector<std::string_view> names_;
  std::vector<std::string_view> cells_;
  size_t indicator_ = 0;
  size_t type_ = 0;
  size_t description_ = 0;
  size_t url_ = 0;
  size_t whitelist_ = 0;
};

absl::Status Read(Feed& feed) {
  Intel intel(feed);
  return ReadLines(
      feed, [&](std::string_view line) { return intel.ReadLine(line); },
      Comments::kKeep);
}

}  // namespace

const Format kZeek = {"zeek", Format::Shape::kRecords, Recognizes, Read};

}  // namespace urlsieve::feed
