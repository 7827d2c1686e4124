#include "feed/foreign.h"

#include "io/regex.h"

namespace urlsieve::feed {

absl::Status RefuseForeignFormat(const Sample& sample, bool markup_only) {
  struct Foreign {
    std::string_view word;  // Spares most texts the expression.
    const char* signature;
    const char* message;
  };
  static constexpr Foreign kForeign[] = {
      {"STIX_Package", R"(^\s*<.*STIX_Package)",
       "is STIX 1 (XML), which is not read; use the STIX 2 version"},
      {"ioc", R"(^\s*<.*<(open)?ioc\s)",
       "is OpenIOC (XML), which is not read; use a STIX 2 or CSV version"},
      {"<",
       R"(^\s*<([!?]|[a-z][a-z\d:]*[\s/>])|^[^#].*[\r\n]\s*<(!doctype\s|html[\s>]))",
       "is a web page (HTML or XML), not a feed"},
      {"%PDF-", "^%PDF-", "is a PDF document, not a feed"},
      {"\\rtf", R"(^\{\\rtf)", "is an RTF document; save it as text"},
      {"git-lfs", R"(^version https://git-lfs\.)",
       "is a Git LFS pointer, not the file that it points to"},
      {"condition:",
       R"(^(\s|import[^\n]*\n|//[^\n]*\n|/\*.*\*/)*(private |global )*rule\s+\w+[\w\s:]*\{)",
       "holds YARA rules, which are not read"},
      {"logsource:", R"((^|\n)logsource:.*\ndetection:)",
       "is a Sigma rule, which is not read"},
  };
  for (const auto& [word, signature, message] : kForeign) {
    if (markup_only && word != "<") continue;
    if (sample.text.find(word) != sample.text.npos &&
        io::Regex(signature).Matches(sample.text)) {
      return absl::InvalidArgumentError(message);
    }
  }
  return absl::OkStatus();
}

}  // namespace urlsieve::feed
