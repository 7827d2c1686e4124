#include "feed/records.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "base/words.h"
#include "feed/entry.h"
#include "feed/file_names.h"
#include "feed/reasons.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

constexpr size_t kMaxMembers = 64;
constexpr size_t kMaxHeld = 100'000;  // More than describe any one record.
constexpr size_t kMaxCached = 4096;
constexpr size_t kMaxKeyBytes = 80;
constexpr Reason kStray = {
    "in a member of unknown purpose; name it with --column", true};

bool IsErrorKey(std::string_view key) {
  return IsNamed(key, "error errors errormessage errorcode");
}

// Whether a member of the outermost object says that a request has failed.
bool SaysFailure(std::string_view key, std::string_view value) {
  if (IsErrorKey(key)) {
    return !value.empty() && !IsOff(value) && !IsOneOf(value, {"ok", "none"});
  }
  if (IsNamed(key, "querystatus")) return value != "ok";
  if (IsNamed(key, "success ok")) return IsOff(value);
  static const io::Regex kFailure(
      R"(^([45]\d\d|error|fail|failed|failure|denied|forbidden|unauthori[sz]ed)$)");
  return IsNamed(key, "status statuscode code result") &&
         kFailure.Matches(value);
}

absl::Status ServersMessage(std::string_view complaint) {
  return absl::InvalidArgumentError(
      Concat("is a server's message, not a feed (", complaint, ")"));
}

}  // namespace

absl::Status RecordReader::ReadDocuments(io::TreeReader& tree) {
  for (Token token; status_.ok() && (token = tree.Next()) != Token::kEnd;) {
    ReadValue(tree, token, {});
    held_.Deliver(feed_.sink);
  }
  URLSIEVE_TRY(tree.status());
  // Among other records, one with an error is only a note on its entry.
  if (records_ == 1 && !first_complaint_.empty()) {
    status_.Update(ServersMessage(first_complaint_));
  }
  return status_;
}

absl::Status RecordReader::ReadLine(io::TreeReader& tree) {
  for (Token token; status_.ok() && (token = tree.Next()) != Token::kEnd;) {
    ReadValue(tree, token, {.is_record = true, .in_record = true});
  }
  if (!tree.status().ok()) held_.DropFrom(0);
  held_.Deliver(feed_.sink);
  return status_;
}

RecordReader::Key RecordReader::Classify(std::string_view name) {
  if (name.size() > kMaxKeyBytes) return {};
  if (const auto known = keys_.find(ToAbsl(name)); known != keys_.end()) {
    return known->second;
  }
  static const io::Regex kAllowList(
      R"(\b(white ?list|allow|allow ?list|safe|benign|exception|fuzzy ?list))");
  static const io::Regex kList(
      R"(^((black|block|deny) ?list|blocked|deny)\b|^(malicious|phishing|malware|)"
      "data|entries|items|list|results|addresses|networks|c2s?|domain "
      "suffix)$");
  static const io::Regex kOtherTypes(
      R"(\b(hash|hashes|md5|sha ?\d+|files|packages|certificates|emails)\b)");
  const std::string words = Normalize(name);
  const std::string& column = feed_.sample.column;
  Key key{ClassifyHeading(name)};
  key.chosen = !column.empty() && SameName(name, column);
  key.matters = key.chosen || key.heading >= Heading::kType ||
                DetailColumns::Wants(name) || StandingColumns::Wants(name) ||
                SchedulesUpdates(name) || feed_.where.Names(name);
  if (key.chosen || key.heading == Heading::kIndicator) {
    key.holds = Holds::kIndicators;
  } else if (kAllowList.Matches(words)) {
    key.holds = Holds::kExceptions;
  } else if (key.heading == Heading::kReference || IsErrorKey(name) ||
             kOtherTypes.Matches(words)) {
    key.holds = column.empty() ? Holds::kNoEntries : Holds::kUnknown;
  } else if (key.heading >= Heading::kCompound || kList.Matches(words)) {
    key.holds = Holds::kEntries;
  }
  if (keys_.size() < kMaxCached) keys_.emplace(name, key);
  return key;
}

RecordReader::Found RecordReader::ReadValue(io::TreeReader& tree, Token token,
                                            const Place& place) {
  if (token == Token::kObject) return ReadObject(tree, place);
  return token == Token::kArray ? ReadArray(tree, place) : Found();
}

RecordReader::Found RecordReader::ReadArray(io::TreeReader& tree,
                                            const Place& place) {
  const bool wanted = feed_.sample.column.empty()
                          ? place.holds != Holds::kUnknown
                          : place.holds == Holds::kIndicators;
  // A feed with an empty list has no entry, least of all its own address.
  Found found = {place.holds == Holds::kEntries ||
                 place.holds == Holds::kIndicators};
  for (Token token; status_.ok() && (token = tree.Next()) != Token::kEnd;) {
    if (token != Token::kScalar) {
      const bool is_record = token == Token::kObject;
      const Place inner = {place.depth + 1, Holds::kUnknown, is_record,
                           place.in_record || is_record, place.allowed};
      found.entries |= ReadValue(tree, token, inner).entries;
    } else {
      Finding finding = {.text = Trim(tree.text()), .line = tree.line()};
      if (!IsEntry(finding.text) ||
          (place.holds != Holds::kEntries && IsFileName(finding.text))) {
        if (!wanted) continue;
        finding.skip = WhyNoEntry(finding.text);
      } else if (!wanted) {
        finding.skip = {"in a list of unknown purpose; name it with --column",
                        feed_.sample.column.empty()};
      } else {
        found.entries = true;
        found.names |=
            place.in_record && !found.names && !IsAddressEntry(finding.text);
      }
      Hold(finding, place);
    }
    if (!place.in_record || held_.size() >= kMaxHeld) held_.Deliver(feed_.sink);
  }
  return found;
}

RecordReader::Found RecordReader::ReadObject(io::TreeReader& tree,
                                             const Place& place) {
  Object& object = objects_[place.depth];
  object.Reset(tree.line());
  records_ += place.is_record ? 1 : 0;
  const size_t first_nested = held_.size();
  Found nested;
  for (Token token; status_.ok() && (token = tree.Next()) != Token::kEnd;) {
    const Key key = Classify(Trim(tree.key()));
    if (token == Token::kScalar) {
      ReadMember(tree, key, place, object);
    } else if (key.holds == Holds::kNoEntries) {
      const bool is_error = place.depth == 0 && IsErrorKey(tree.key());
      const Token first = tree.Next();
      if (first == Token::kEnd) continue;
      if (is_error) object.complaint = "it reports errors";
      object.has_failed |= is_error;
      tree.Skip(first);
      tree.Skip(token);
    } else {
      const Found inner =
          ReadValue(tree, token,
                    {place.depth + 1, key.holds, false, place.in_record,
                     place.allowed || key.holds == Holds::kExceptions});
      nested.entries |= inner.entries;
      nested.lists |= inner.entries && (inner.lists || token == Token::kArray);
      nested.indicators |= inner.entries && key.holds == Holds::kIndicators;
      nested.names |= inner.names && key.holds == Holds::kEntries;
    }
  }
  if (!tree.status().ok() || !status_.ok()) return {};
  if (place.depth == 0 && !place.is_record && !object.complaint.empty() &&
      (object.has_failed || !nested.lists)) {
    status_ = ServersMessage(object.complaint);
    return {};
  }
  return {.entries = Settle(object, place, nested, first_nested),
          .lists = nested.lists};
}

void RecordReader::Object::Reset(uint64_t first_line) {
  store.Clear();
  shape.clear();
  names.clear();
  cells.clear();
  line = first_line;
  chosen.reset();
  has_candidate = has_entry = has_failed = false;
  stray_entry = {};
  complaint.clear();
}

void RecordReader::ReadMember(const io::TreeReader& tree, const Key& key,
                              const Place& place, Object& object) {
  const std::string_view value = Trim(tree.text());
  if (place.depth == 1 && place.is_record && records_ == 1 &&
      IsErrorKey(tree.key()) && SaysFailure(tree.key(), value)) {
    first_complaint_ = Concat(tree.key(), ": ", value.substr(0, 80));
  }
  if (place.depth == 0 && !place.is_record) {
    const bool fails = SaysFailure(tree.key(), value);
    if (fails || IsNamed(tree.key(), "message msg detail")) {
      object.complaint = Concat(tree.key(), ": ", value.substr(0, 80));
    }
    object.has_failed |= fails;
  }
  if (!key.matters || object.names.size() == kMaxMembers) {
    // A reference is a link, so a bare name may be something else.
    if (!object.has_entry && object.stray_entry.empty() &&
        value.contains('.') && IsEntry(value) && !IsFileName(value) &&
        (key.heading == Heading::kUnknown || IsHostName(value) ||
         IsAddressEntry(value))) {
      object.stray_entry = object.store.Keep(value);
    }
    return;
  }
  if (key.chosen) object.chosen = object.cells.size();
  object.names.push_back(object.store.Keep(Trim(tree.key())));
  object.cells.push_back(object.store.Keep(value));
  object.shape += tree.key();
  if (key.heading >= Heading::kCompound || key.chosen) {
    if (!object.has_candidate) object.line = tree.line();
    object.has_candidate = true;
    const bool is_entry = IsEntry(value);
    object.has_entry |= is_entry;
    object.shape += is_entry ? '\1' : '\2';
  } else {
    if (key.heading == Heading::kType) object.shape += value.substr(0, 40);
    object.shape += '\3';
  }
}

// Chooses between an object's own entry and those nested in it. Returns whether
// it has any.
bool RecordReader::Settle(const Object& object, const Place& place,
                          const Found& nested, size_t first_nested) {
  const bool has_nested = held_.size() > first_nested;
  const bool may_have_own =
      (feed_.sample.column.empty() ? object.has_candidate
                                   : object.chosen.has_value()) &&
      !(place.is_record ? nested.indicators : nested.entries);
  const bool has_stray =
      !object.stray_entry.empty() && feed_.sample.column.empty();
  if (!may_have_own && !has_nested) {
    if (place.is_record && !nested.entries) {
      Hold({.text = object.stray_entry,
            .skip = has_stray ? kStray : Reason{"a record with no entry"},
            .line = object.line},
           place);
    }
    return nested.entries;
  }
  RowReader* const reader = ReaderFor(object, may_have_own);
  if (reader == nullptr) return false;
  if (may_have_own) {
    const std::span<const Finding> own = reader->Read(object.cells);
    const bool is_entry = own[0].is_entry() || IsEntry(own[0].text);
    if (is_entry && nested.names && HasScheme(own[0].text)) {
      status_ = absl::InvalidArgumentError(Concat(
          "line ", object.line,
          ": ambiguous record: its URL could be the entry, or the source "
          "of its list; choose with --column"));
    }
    if (is_entry || !nested.entries) {
      if (place.is_record && is_entry) held_.DropFrom(first_nested);
      for (Finding finding : own) {
        if (has_stray && finding.skip.text == kNotAnEntry.text) {
          finding = {object.stray_entry, kStray};
        }
        finding.line = object.line;
        Hold(finding, place);
      }
      return is_entry;
    }
  }
  if (place.is_record) Describe(object, *reader, first_nested);
  return nested.entries;
}

// What a record says of itself holds for the entries in its lists.
void RecordReader::Describe(const Object& object, RowReader& reader,
                            size_t first_nested) {
  const Finding record = reader.ReadAllButEntry(object.cells);
  const bool is_selected_here = std::ranges::any_of(
      object.names, [this](auto name) { return feed_.where.Names(name); });
  const bool skips =
      record.skip.text != kOtherType.text &&
      (record.skip.text != kNotSelected.text || is_selected_here);
  held_.AmendFrom(first_nested, [&](Finding& finding) {
    if (!finding.is_entry()) return;
    if (skips) finding.skip = record.skip;
    if (record.statement.kind == RuleKind::kLog) {
      finding.statement.kind = RuleKind::kLog;
    }
    finding.details.FillFrom(record.details);
  });
}

// Records of one shape share a reader, as a table's rows do.
RowReader* RecordReader::ReaderFor(const Object& object, bool for_entry) {
  auto& readers = readers_[for_entry ? 1 : 0];
  const auto known = readers.find(object.shape);
  if (known != readers.end()) return known->second.get();

  // Only a member whose name says so holds the entry, not its description.
  std::vector<Column> columns;
  for (size_t i = 0; i < object.names.size(); ++i) {
    const bool tells = Classify(object.names[i]).heading >= Heading::kType;
    columns.push_back({std::string(object.names[i]),
                       {std::string(tells ? object.cells[i] : "")}});
  }
  absl::StatusOr<Schema> schema = absl::NotFoundError("");
  if (for_entry) schema = InferSchema(columns, object.chosen);
  if (absl::IsNotFound(schema.status())) {
    schema = Schema{{object.names.begin(), object.names.end()}, {kMaxMembers}};
  }
  status_.Update(About(Concat("line ", object.line), schema.status()));
  if (!schema.ok()) return nullptr;
  if (readers.size() == kMaxCached) readers.clear();
  auto reader = std::make_unique<RowReader>(*std::move(schema), feed_);
  return readers.emplace(object.shape, std::move(reader)).first->second.get();
}

void RecordReader::Hold(Finding finding, const Place& place) {
  if (finding.is_entry() && place.allowed && !feed_.options.overrides() &&
      feed_.sample.column.empty()) {
    finding.skip = kAllowed;
  }
  if (place.in_record) return held_.Add(finding);
  Deliver(finding, feed_.sink);
}

}  // namespace urlsieve::feed
