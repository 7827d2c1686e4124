#include "feed/records.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "base/words.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

constexpr size_t kMaxMembers = 64;
constexpr size_t kMaxHeld = 100'000;  // More than describe any one record.
constexpr size_t kMaxCached = 4096;
constexpr size_t kMaxKeyBytes = 80;

}  // namespace

RecordReader::RecordReader(const FeedOptions& options, bool lines, Sink& sink)
    : options_(options), lines_(lines), sink_(sink) {}

RecordReader::Name RecordReader::Classify(const std::string& key) {
  if (key.size() > kMaxKeyBytes) return {};
  if (const auto known = names_.find(key); known != names_.end()) {
    return known->second;
  }
  static const io::Regex kAllowed(
      R"(\b(white ?list|allow|allow ?list|safe|benign|exception|fuzzy ?list))");
  static const io::Regex kList(
      R"(^((black|block|deny) ?list|blocked|deny|malicious|phishing|malware|)"
      "data|entries|items|list|results|addresses|networks)$");
  const std::string words = Normalize(key);
  Name name{ClassifyHeading(key), Holds::kUnknown,
            !options_.column.empty() && words == Normalize(options_.column),
            DetailColumns::Wants(key)};
  if (name.chosen || name.heading == Heading::kIndicator) {
    name.holds = Holds::kIndicators;
  } else if (kAllowed.Matches(words)) {
    name.holds = Holds::kAllowed;
  } else if (name.heading == Heading::kReference) {
    name.holds = Holds::kReferences;
  } else if (name.heading >= Heading::kCompound || kList.Matches(words)) {
    name.holds = Holds::kEntries;
  }
  if (names_.size() < kMaxCached) names_.emplace(key, name);
  return name;
}

void RecordReader::Open(bool is_array) {
  Frame frame;
  frame.is_array = is_array;
  frame.first_finding = findings_.size();
  if (open_.empty()) {
    frame.is_record = lines_ && !is_array;
    frame.holds = Holds::kIndicators;
  } else {
    const Frame& parent = open_.back();
    frame.is_record = parent.is_array && !is_array;
    frame.in_record = parent.in_record || parent.is_record;
    frame.holds = parent.is_array ? Holds::kUnknown : Classify(key_).holds;
    frame.unwanted =
        options_.column.empty() &&
        (parent.unwanted || frame.holds == Holds::kReferences ||
         (frame.holds == Holds::kAllowed && !options_.overrides()));
  }
  open_.push_back(std::move(frame));
}

void RecordReader::Value(std::string_view value, uint64_t line) {
  if (open_.empty() || open_.back().unwanted) return;
  Frame& frame = open_.back();
  value = Trim(value);
  if (frame.is_array) {
    const bool wanted = options_.column.empty()
                            ? frame.holds != Holds::kUnknown
                            : frame.holds == Holds::kIndicators;
    if (!IsEntry(value)) {
      if (wanted) findings_.push_back({line, std::string(value), kNotAnEntry});
    } else {
      findings_.push_back({line, std::string(value),
                           wanted ? "" : "in a list of unknown purpose"});
      frame.has_nested_entries |= wanted;
    }
    DeliverIfSettled(frame);
    return;
  }
  const Name name = Classify(key_);
  const bool matters = name.chosen || name.is_detail ||
                       (name.heading != Heading::kUnknown &&
                        name.heading != Heading::kReference);
  if (matters && frame.members.size() < kMaxMembers) {
    if (frame.members.empty()) frame.line = line;
    frame.members.push_back({key_, {std::string(value)}});
  }
  // An API's complaint may link to its manual.
  if (key_ == "error" && value.size() > 5) frame.unwanted = true;
}

absl::StatusOr<std::optional<RecordReader::Finding>> RecordReader::ReadMembers(
    const Frame& object) {
  // Records of one shape share a schema, as a table's rows do.
  std::string shape;
  std::vector<std::string_view> cells;
  std::optional<size_t> chosen;
  bool has_candidate = false;
  for (const Column& member : object.members) {
    const Name name = Classify(member.name);
    const std::string& cell = member.cells[0];
    if (name.chosen) chosen = cells.size();
    has_candidate |= name.heading >= Heading::kCompound;
    cells.push_back(cell);
    absl::StrAppend(&shape, member.name, IsEntry(cell) ? "\1" : "\2",
                    name.heading == Heading::kType ? cell.substr(0, 40) : "");
  }
  if (options_.column.empty() ? !has_candidate : !chosen) return std::nullopt;

  auto schema = schemas_.find(shape);
  if (schema == schemas_.end()) {
    absl::StatusOr<Schema> inferred = Schema::Infer(object.members, chosen);
    if (absl::IsNotFound(inferred.status())) {
      return Finding{object.line, std::string(cells[0]), kNotAnEntry};
    }
    URLSIEVE_TRY(About(Concat("line ", object.line), inferred.status()));
    if (schemas_.size() == kMaxCached) schemas_.clear();
    schema = schemas_.emplace(shape, *std::move(inferred)).first;
  }
  const auto [entry, reason] = schema->second.Read(cells, options_.overrides());
  if (!entry.empty()) {
    Finding finding{object.line, std::string(entry), {}};
    schema->second.details().Read(cells, finding.details);
    return finding;
  }
  return Finding{object.line, std::string(cells[schema->second.entry_column()]),
                 reason};
}

absl::Status RecordReader::Close() {
  Frame frame = std::move(open_.back());
  open_.pop_back();
  const bool outranked =
      frame.is_record ? frame.has_indicators : frame.has_nested_entries;
  if (!frame.unwanted && !outranked) {
    URLSIEVE_ASSIGN(std::optional<Finding> own, ReadMembers(frame));
    if (own) {
      if (frame.is_record && own->skip_reason != kNotAnEntry) {
        findings_.resize(std::min(frame.first_finding, findings_.size()));
      }
      frame.has_nested_entries |= own->skip_reason.empty();
      findings_.push_back(*std::move(own));
    }
  }
  if (frame.has_nested_entries && !open_.empty()) {
    open_.back().has_nested_entries = true;
    open_.back().has_indicators |= frame.holds == Holds::kIndicators;
  }
  // A feed with an empty list has no entry, least of all its own address.
  if (frame.is_array && !open_.empty() &&
      (frame.holds == Holds::kEntries || frame.holds == Holds::kIndicators)) {
    open_.back().has_nested_entries = true;
  }
  DeliverIfSettled(frame);
  return absl::OkStatus();
}

void RecordReader::Reset() {
  open_.clear();
  findings_.clear();
}

// A line of JSON Lines counts only if all of it is JSON.
void RecordReader::DeliverIfSettled(const Frame& frame) {
  if (!open_.empty() && (frame.in_record || lines_) &&
      findings_.size() < kMaxHeld) {
    return;
  }
  for (const Finding& finding : findings_) {
    sink_.At(finding.line, finding.text);
    if (finding.skip_reason.empty()) {
      sink_.Add(finding.text, {.details = finding.details.get()});
      finding.details.Warn(sink_);
    } else {
      sink_.Skip(finding.skip_reason);
    }
  }
  findings_.clear();
}

}  // namespace urlsieve::feed
