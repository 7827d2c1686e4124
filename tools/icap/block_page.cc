#include "icap/block_page.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/strings.h"
#include "common/proxy.h"

namespace urlsieve::icap {

std::string BlockPage(std::string_view request_url,
                      const Objection& objection) {
  const Result& result = objection.result;
  std::string page = Concat(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<title>Blocked</title>\n<h1>",
      result.verdict == Verdict::kBlocked ? "This address is blocked"
                                          : "This address could not be checked",
      "</h1>\n<dl>\n");
  const auto add = [&page](const char* name, std::string_view text) {
    if (text.empty()) return;
    absl::StrAppend(&page, "<dt>", name, "</dt><dd><code>",
                    absl::StrReplaceAll(AsciiExcerpt(text), {{"&", "&amp;"},
                                                             {"<", "&lt;"},
                                                             {">", "&gt;"},
                                                             {"\"", "&quot;"},
                                                             {"'", "&#39;"}}),
                    "</code></dd>\n");
  };
  add("Address", request_url);
  if (objection.url != request_url) add("It holds the link", objection.url);
  add("In", objection.part);
  add("Listed as", result.rule);
  add("By", absl::StrJoin(result.feeds, ", "));
  add("Threat", ThreatOf(result));
  add("Cause", objection.explanation);
  return page + "</dl>\n</html>\n";
}

}  // namespace urlsieve::icap
