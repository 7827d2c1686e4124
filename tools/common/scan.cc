#include "common/scan.h"

#include <utility>

namespace urlsieve {

ScanResult ScanBytes(const Screener& screener, std::string_view bytes,
                     uint64_t max_findings) {
  ScanResult scan;
  const auto raise_to = [&scan](Verdict verdict) {
    const bool is_graver = Gravity(verdict) > Gravity(scan.verdict);
    if (is_graver) scan.verdict = verdict;
    return is_graver;
  };
  uint64_t kept = 0;
  const auto keep = [&](const Finding& finding) {
    if (raise_to(finding.result.verdict) || kept < max_findings) {
      scan.findings.push_back({std::string(finding.url),
                               std::string(finding.part), finding.offset,
                               finding.encodings, finding.result});
      kept += 1 + (finding.url.size() + finding.part.size()) / 4096;
    } else {
      ++scan.omitted;
    }
    return true;
  };
  scan.unread = UnpackingScanner(screener, keep).Scan(bytes).unread;
  if (!scan.unread.empty()) raise_to(Verdict::kMaybe);
  return scan;
}

}  // namespace urlsieve
