// What `compile` writes of its work.
#ifndef URLSIEVE_TOOLS_COMPILE_REPORT_H_
#define URLSIEVE_TOOLS_COMPILE_REPORT_H_

#include <string>

#include "urlsieve/compiler.h"

namespace urlsieve::cli {

// `path` is the database's.
void PrintCompileReport(const CompileReport& report, const std::string& path,
                        bool json);

// A line of the --rejects file.
std::string RejectLine(const Reject& reject, bool json);

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_COMPILE_REPORT_H_
