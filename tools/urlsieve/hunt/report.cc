#include "hunt/report.h"

#include <utility>

#include "base/strings.h"
#include "json.h"
#include "output.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {

void HuntCounts::Add(const HuntCounts& other) {
  records += other.records;
  urls += other.urls;
  blocked += other.blocked;
  flagged += other.flagged;
  maybe += other.maybe;
  known += other.known;
  without_url += other.without_url;
}

void HuntReport::Add(const std::string& log, const logs::Chunk& chunk,
                     std::span<const logs::Record> records, HuntNews& news,
                     LogNotes& notes) {
  for (const auto& [line, what] : news.faults) Remark(log, line, what, notes);
  // JSON shows by itself whether it is whole.
  const bool is_unended = chunk.may_be_cut && !records.empty() &&
                          !records.back().is_unreadable() &&
                          chunk.layout->syntax != logs::Layout::Syntax::kJson;
  if (is_unended) {
    Remark(log, records.back().line,
           "has no line end and may be cut short, but its URL is whole", notes);
  }
  if (chunk.new_header_line != 0) {
    Remark(log, chunk.new_header_line,
           "is a new header, by which the next records are read", notes);
  }
  const absl::Status status = notes.census.Add(chunk, records, fields_);
  if (chunk.ends_log) {
    for (const auto& [what, lines] : std::exchange(notes.lines_by_remark, {})) {
      if (lines <= kMostLinesNamed) continue;
      printer_.Complain(
          log, Concat("of ", Counted(lines, "line"), " in all, each ", what));
    }
  }
  if (!status.ok()) NoteError(log, status);

  const std::lock_guard lock(mutex_);
  counts_.Add(news.counts);
  summary_.Take(news.summary);
  logs_ += chunk.ends_log && status.ok() ? 1 : 0;
  unreadable_ += news.faults.size();
  new_headers_ += chunk.new_header_line != 0 ? 1 : 0;
  unended_ += is_unended ? 1 : 0;
  printer_.ShowProgress([&] { return Totals() + "; at " + log; });
}

void HuntReport::NoteError(const std::string& log, const absl::Status& error) {
  printer_.Complain(log, FromAbsl(error.message()));
  const std::lock_guard lock(mutex_);
  ++errors_;
}

absl::StatusOr<Exit> HuntReport::Close(uint64_t skipped, bool json) {
  printer_.EraseProgress();
  summary_.Print(json);
  // Output that was lost must not pass for a complete list of hits.
  URLSIEVE_TRY(Flush());
  // One log may just have been rotated, but there must be something to read.
  if (counts_.records == 0 && errors_ == 0) {
    return absl::InvalidArgumentError(
        "no record has a URL or a host: the input is empty");
  }
  if (json) {
    PrintToStderr(Json::Object({{"logs", logs_},
                                {"records", counts_.records},
                                {"urls", counts_.urls},
                                {"blocked", counts_.blocked},
                                {"flagged", counts_.flagged},
                                {"maybe", counts_.maybe},
                                {"known", counts_.known},
                                {"without_url", counts_.without_url},
                                {"unreadable", unreadable_},
                                {"new_headers", new_headers_},
                                {"unended", unended_},
                                {"failed_logs", errors_},
                                {"skipped", skipped}})
                      .Line());
  } else {
    std::string line = "Read " + Totals();
    const auto mention = [&line](uint64_t count, const std::string& words) {
      if (count > 0) line += words;
    };
    mention(counts_.flagged, ", " + WithCommas(counts_.flagged) + " flagged");
    mention(counts_.maybe, ", " + WithCommas(counts_.maybe) + " maybe");
    mention(counts_.known, ", " + WithCommas(counts_.known) + " known before");
    mention(counts_.without_url,
            "; " + Counted(counts_.without_url, "record") + " with no web URL");
    mention(unreadable_, "; " + Counted(unreadable_, "record") + " unreadable");
    mention(new_headers_, "; " + Counted(new_headers_, "new header"));
    mention(unended_, "; " + Counted(unended_, "last line") + " with no end");
    mention(errors_, "; " + Counted(errors_, "log") + " failed");
    mention(skipped,
            "; " + WithCommas(skipped) + " skipped (links, special files)");
    PrintToStderr(line + "\n");
  }
  if (counts_.blocked > 0) return Exit::kBlocked;
  return counts_.maybe + unreadable_ + errors_ == 0 ? Exit::kOk : Exit::kError;
}

void HuntReport::Remark(const std::string& log, uint64_t line,
                        const std::string& what, LogNotes& notes) {
  if (++notes.lines_by_remark[what] > kMostLinesNamed) return;
  printer_.Complain(log, Concat("line ", line, " ", what));
}

std::string HuntReport::Totals() const {
  return Concat(Counted(logs_, "log"), ", ", Counted(counts_.records, "record"),
                ", ", Counted(counts_.urls, "URL"), ": ",
                WithCommas(counts_.blocked), " blocked");
}

}  // namespace urlsieve::cli
