#include "hunt/hunter.h"

#include <map>
#include <utility>

#include "base/no_throw.h"
#include "base/strings.h"
#include "base/time.h"
#include "common/proxy.h"
#include "json.h"
#include "verdicts.h"

namespace urlsieve::cli {
namespace {

using logs::Record;

// A name that has several values gets an array.
Json FieldsObject(const logs::Context& context) {
  std::map<std::string_view, std::vector<std::string_view>> values;
  for (const auto& [name, value] : context.fields)
    values[name].push_back(value);
  std::vector<Json::Member> members;
  members.reserve(values.size());
  for (const auto& [name, texts] : values) {
    members.emplace_back(name,
                         texts.size() == 1 ? Json(texts[0]) : Json(texts));
  }
  return Json::Object(members);
}

}  // namespace

void Hunter::Run(LogQueue& queue) {
  while (!report_.printer().failed()) {
    std::optional<LogQueue::Ticket> ticket = queue.Next(chunk_);
    if (!ticket) return;
    ticket_ = *std::move(ticket);
    LogFile& file = *ticket_.file;
    log_ = file.job().path;
    if (!chunk_.member.empty()) log_ += " > " + chunk_.member;
    records_ = {};
    news_ = {};
    const absl::Status status = NoThrow([this] {
      Screen();
      return absl::OkStatus();
    });
    PrintInTurn();
    if (!status.ok()) report_.NoteError(log_, status);
    report_.Add(log_, chunk_, records_, news_, file.notes);
    if (ticket_.ends_file) report_.printer().End(file.job());
    file.EndTurn();
    ticket_ = {};
  }
}

void Hunter::Screen() {
  records_ = parser_.Parse(chunk_);
  urls_.clear();
  for (const Record& record : records_) {
    if (record.kind == Record::Kind::kUrl) urls_.push_back(record.url);
  }
  if (results_.size() < urls_.size()) results_.resize(urls_.size());
  plan_.screener.CheckBatch(urls_, results_);
  news_.counts.records = chunk_.lines.size();
  news_.counts.urls = urls_.size();
  const Result* result = results_.data();
  for (const Record& record : records_) {
    if (record.kind == Record::Kind::kUrl) {
      if (plan_.all || result->verdict != Verdict::kClean)
        Judge(record, *result);
      ++result;
    } else if (record.is_unreadable()) {
      news_.faults.push_back(
          {record.line, std::string(logs::Fault(record.kind))});
    } else {
      ++news_.counts.without_url;
    }
  }
}

void Hunter::Judge(const Record& record, const Result& result) {
  HuntCounts& counts = news_.counts;
  const Verdict verdict = result.verdict;
  if (verdict == Verdict::kInvalid) {
    --counts.urls;
    // Any other invalid URL may be a listed one, written wrongly.
    if (HasOtherScheme(record.url)) {
      ++counts.without_url;
    } else {
      news_.faults.push_back({record.line, Concat("has an invalid URL: ",
                                                  result.cause.message())});
    }
  }
  const bool is_hit = verdict == Verdict::kBlocked ||
                      verdict == Verdict::kFlagged ||
                      verdict == Verdict::kMaybe;
  if (is_hit && WasKnown(record.url, verdict)) {
    ++counts.known;
    return;
  }
  if (verdict == Verdict::kBlocked) ++counts.blocked;
  if (verdict == Verdict::kFlagged) ++counts.flagged;
  if (verdict == Verdict::kMaybe) ++counts.maybe;
  if (verdict == Verdict::kMaybe && !plan_.json)
    report_.printer().NoteCause(result);
  if (!is_hit && !plan_.all) return;
  if (plan_.summary) {
    news_.summary.Add(result, parser_.Describe(record, /*with_fields=*/false));
  } else {
    AddLine(record, result);
  }
}

bool Hunter::WasKnown(std::string_view url, Verdict verdict) const {
  if (!plan_.since) return false;
  const Verdict was = plan_.since->Check(url).verdict;
  return was == Verdict::kBlocked ||
         (was == verdict && was == Verdict::kFlagged);
}

void Hunter::AddLine(const Record& record, const Result& result) {
  if (plan_.json) {
    const logs::Context context =
        parser_.Describe(record, /*with_fields=*/true);
    std::vector<Json::Member> members = VerdictMembers(record.url, result);
    members.emplace_back("file", log_);
    members.emplace_back("line", record.line);
    members.emplace_back("time", OrNull(FormatTime(context.time)));
    members.emplace_back("client", OrNull(context.client));
    members.emplace_back("record", record.text);
    members.emplace_back("fields", FieldsObject(context));
    lines_ += Json::Object(members).Line();
  } else {
    AppendVerdictFields(record.url, result, lines_);
    lines_ += Concat("\t", FileField(log_), "\t", record.line, "\t");
    AppendInert(record.text, lines_);
    lines_ += '\n';
  }
  // Taking the turn early holds up the other threads, but bounds the memory.
  if (lines_.size() > 16 * JobPrinter::kBatchBytes) PrintInTurn();
}

void Hunter::PrintInTurn() {
  ticket_.file->AwaitTurn(ticket_.turn);
  report_.printer().Print(ticket_.file->job(), lines_);
  lines_.clear();
}

}  // namespace urlsieve::cli
