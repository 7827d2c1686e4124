// One verdict for a whole input, for those who do not stream their findings.
#ifndef URLSIEVE_TOOLS_COMMON_SCAN_H_
#define URLSIEVE_TOOLS_COMMON_SCAN_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "urlsieve/screener.h"
#include "urlsieve/unpack.h"

namespace urlsieve {

// A Finding that owns its text.
struct KeptFinding {
  std::string url;
  std::string part;
  uint64_t offset = 0;
  Encodings encodings = kPlain;
  Result result;
};

struct ScanResult {
  // The gravest of all findings, and at least kMaybe if any part is unread.
  Verdict verdict = Verdict::kClean;
  std::vector<KeptFinding> findings;  // None is clean.
  uint64_t omitted = 0;               // Findings past the limit.
  std::vector<UnreadPart> unread;
};

// Unpacks and scans `bytes`. Past `max_findings`, it keeps only a finding that
// is graver than all before it. A long one counts once for each 4 KiB.
ScanResult ScanBytes(const Screener& screener, std::string_view bytes,
                     uint64_t max_findings);

}  // namespace urlsieve

#endif  // URLSIEVE_TOOLS_COMMON_SCAN_H_
