// The canonical form is a fixed point, the vector checks change nothing, and a
// printed rule reads back as itself.
#include "require.h"
#include "rule/parse.h"
#include "support/url_parts.h"
#include "urlsieve/url.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace urlsieve;  // NOLINT(google-build-using-namespace)
  using urlsieve::testing::Require;
  const std::string_view text(data, size);

  Require(urlsieve::testing::UrlParts(text, url::Url::Shortcuts::kOn) ==
          urlsieve::testing::UrlParts(text, url::Url::Shortcuts::kOff));
  if (const auto once = Canonicalize(text); once.ok()) {
    Require(Canonicalize(*once) == once);
  }

  std::string scratch;
  if (const auto entry = rule::Parse(text, rule::IsOneLabel, scratch);
      entry.ok()) {
    const std::string printed = entry->rule.ToString();
    std::string other;
    const auto again = rule::Parse(printed, rule::IsOneLabel, other);
    Require(again.ok() && again->rule == entry->rule);
  }
  return 0;
}
