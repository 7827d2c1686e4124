// Writes a database out for other programs.
#ifndef URLSIEVE_EXPORTER_H_
#define URLSIEVE_EXPORTER_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "urlsieve/database.h"
#include "urlsieve/export.h"

namespace urlsieve {

// "rules", "domains", "hosts", "adblock", "rpz" and "squid".
URLSIEVE_EXPORT std::vector<std::string> ExportFormats();

// Counts the rules that block or log. All but the first were left out.
struct ExportReport {
  uint64_t exported = 0;
  uint64_t inexpressible = 0;  // The format cannot say the rule.
  uint64_t allow_inside = 0;   // It cannot say an allow rule inside the rule.
  uint64_t undone = 0;         // It is wholly allowed, held back or expired.
};

// Passes `write` whole lines, in a fixed order, and nothing before an error.
// "rules" compiles back to the same verdicts. No format blocks more than the
// database does.
URLSIEVE_EXPORT absl::StatusOr<ExportReport> Export(
    const Database& database, std::string_view format,
    const std::function<void(std::string_view)>& write);

}  // namespace urlsieve

#endif  // URLSIEVE_EXPORTER_H_
