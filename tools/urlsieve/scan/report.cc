#include "scan/report.h"

#include "absl/strings/str_format.h"
#include "base/strings.h"
#include "json.h"
#include "output.h"

namespace urlsieve::cli {
namespace {

std::string Describe(uint64_t files, const ScanNews& totals) {
  return absl::StrFormat("%s, %s, %s: %s blocked", Counted(files, "file"),
                         Counted(totals.bytes, "byte"),
                         Counted(totals.urls, "URL"),
                         WithCommas(totals.blocked));
}

}  // namespace

std::string WayTo(const std::string& path, std::string_view part) {
  if (part.empty()) return path;
  return Concat(path == kStandardInput ? "stdin" : path, " > ", part);
}

void ScanReport::Add(const Job& job, ScanNews& news) {
  printer_.Print(job, news.lines);
  const std::lock_guard lock(mutex_);
  totals_.bytes += news.bytes;
  totals_.urls += news.urls;
  totals_.blocked += news.blocked;
  totals_.flagged += news.flagged;
  totals_.maybe += news.maybe;
  news = {};
  printer_.ShowProgress(
      [&] { return Describe(files_, totals_) + "; at " + job.path; });
}

void ScanReport::End(const Job& job) {
  printer_.End(job);
  const std::lock_guard lock(mutex_);
  if (job.begin == 0 && !unreadable_.contains(job.path)) ++files_;
}

void ScanReport::NoteUnreadable(const std::string& path,
                                const absl::Status& error) {
  const std::lock_guard lock(mutex_);
  if (unreadable_.insert(path).second) {
    printer_.Complain(path, std::string(error.message()));
  }
}

void ScanReport::NoteNotUnpacked(const std::string& path,
                                 const std::string& part,
                                 const std::string& cause) {
  const std::lock_guard lock(mutex_);
  if (not_unpacked_.insert(path).second || !part.empty()) {
    printer_.Complain(WayTo(path, part), cause);
  }
}

Exit ScanReport::Close(uint64_t skipped, bool json) {
  printer_.EraseProgress();
  if (json) {
    PrintToStderr(Json::Object({{"files", files_},
                                {"bytes", totals_.bytes},
                                {"urls", totals_.urls},
                                {"blocked", totals_.blocked},
                                {"flagged", totals_.flagged},
                                {"maybe", totals_.maybe},
                                {"unreadable", unreadable_.size()},
                                {"not_unpacked", not_unpacked_.size()},
                                {"skipped", skipped}})
                      .Line());
  } else {
    std::string summary = "Scanned " + Describe(files_, totals_);
    const auto mention = [&](uint64_t count, const std::string& words) {
      if (count > 0) summary += words;
    };
    mention(totals_.flagged, ", " + WithCommas(totals_.flagged) + " flagged");
    mention(totals_.maybe, ", " + WithCommas(totals_.maybe) + " maybe");
    mention(unreadable_.size(),
            "; " + Counted(unreadable_.size(), "path") + " unreadable");
    mention(not_unpacked_.size(),
            "; " + Counted(not_unpacked_.size(), "file") + " not unpacked");
    mention(skipped,
            "; " + WithCommas(skipped) + " skipped (links, special files)");
    PrintToStderr(summary + "\n");
  }
  if (totals_.blocked > 0) return Exit::kBlocked;
  return totals_.maybe == 0 && unreadable_.empty() && not_unpacked_.empty()
             ? Exit::kOk
             : Exit::kError;
}

}  // namespace urlsieve::cli
