// The canonical form is a fixed point, the vector checks change nothing, and a
// printed rule reads back as itself.
#include "db/rule.h"
#include "require.h"
#include "support/url_parts.h"
#include "urlsieve/url.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace urlsieve;  // NOLINT(google-build-using-namespace)
  using testing::Require;
  const std::string_view text(data, size);

  Require(testing::UrlParts(text, url::Url::Shortcuts::kOn) ==
          testing::UrlParts(text, url::Url::Shortcuts::kOff));
  if (const auto once = Canonicalize(text); once.ok()) {
    Require(Canonicalize(*once) == once);
  }

  std::string scratch;
  if (const auto entry = db::ParseEntry(text, scratch); entry.ok()) {
    db::Rule rule = entry->rule;
    // As the compiler narrows it.
    if (entry->whole_site && db::IsOneLabel(db::HostOf(rule.text))) {
      rule.scope = db::Scope::kHostOnly;
    }
    const std::string printed = db::PrintRule(rule);
    const auto again = db::ParseEntry(printed, scratch);
    Require(again.ok() && db::PrintRule(again->rule) == printed);
  }
  return 0;
}
