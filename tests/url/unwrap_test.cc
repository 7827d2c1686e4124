// Wrapped links, as the screener and the scanner see them.
#include "url/unwrap.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "support/status.h"
#include "urlsieve/compiler.h"
#include "urlsieve/scanner.h"

namespace urlsieve::testing {
namespace {

using ::testing::ElementsAre;

Screener MakeScreener() {
  Compiler compiler;
  for (const char* rule : {"bad.example/a-b?c=d", "bad.example/a+++b",
                           "bad.example/é€/x", "bad.example/amp"}) {
    EXPECT_OK(compiler.AddRule(rule));
  }
  EXPECT_OK(compiler.AddRule("google.com", {.allow = true, .name = "allow"}));
  return Screener(Must(std::move(compiler).Build()).database);
}

std::string SafeLink(const std::string& target) {
  return "https://eur01.safelinks.protection.outlook.com/?url=" +
         absl::StrReplaceAll(target,
                             {{"%", "%25"}, {"&", "%26"}, {"/", "%2F"}}) +
         "&data=05";
}

const std::string kEscaped = "https%3A%2F%2Fbad.example%2Fa-b%3Fc%3Dd";

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long links take two lines.
std::vector<std::string> WrappedLinks() {
  return {
      SafeLink("https://bad.example/a-b?c=d"),
      "https://usg01.safelinks.protection.office365.us/ap/x/?a=1&URL=" +
          kEscaped,
      "https://www.google.com/url?sa=t&q=" + kEscaped + "&usg=x",
      "https://google.co.uk/url?q=words&amp;url=" + kEscaped + "#x",
      "https://maps.google.com.vn/url?q=https://ok.example&%71=" + kEscaped,
      "https://google.de/url?q=/amp/s/bad.example/amp",
      "https://www.google.com/amp/s/bad.example/a-b?c=d",
      "https://www.google.com/amp/bad.example/a-b%3Fc%3Dd",
      "https://urldefense.proofpoint.com/v1/url?u=" + kEscaped + "&k=x",
      "https://urldefense.proofpoint.com/v2/"
      "url?u=https-3A__bad.example_a-2Db-3Fc-3Dd&d=x",
      "https://urldefense.com/v3/__https://bad.example/a**Bb*c__;KysrIw!!o!i$",
      "https://urldefense.us/v3/__https:/bad.example/**/x__;w6nigqw!!o$",
      "https://urldefense.com/v3/__https://bad.example/x/../../../amp__;!!o$",
      SafeLink("https://urldefense.com/v3/__https://google.com/amp/bad.example/"
               "amp__;!!o$"),
  };
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(Unwrap, BlocksEachWrapperOfAListedUrl) {
  const Screener screener = MakeScreener();
  for (const std::string& link : WrappedLinks()) {
    EXPECT_EQ(screener.Check(link).verdict, Verdict::kBlocked) << link;
  }
}

TEST(Unwrap, ScannerFindsEachWrapperWhereverAChunkEnds) {
  const Screener screener = MakeScreener();
  std::vector<uint64_t> offsets;
  Scanner scanner(screener, [&](const Finding& finding) {
    EXPECT_EQ(finding.result.verdict, Verdict::kBlocked);
    offsets.push_back(finding.offset);
    return true;
  });
  for (const std::string& link : WrappedLinks()) {
    const std::string text = "See " + link + ", now.";
    for (size_t cut = 0; cut <= text.size(); ++cut) {
      offsets.clear();
      scanner.Feed(text.substr(0, cut));
      scanner.Finish(text.substr(cut));
      ASSERT_THAT(offsets, ElementsAre(4)) << link;
    }
  }
}

TEST(Unwrap, LeavesOtherLinksAlone) {
  const Screener screener = MakeScreener();
  for (const std::string& link : std::vector<std::string>{
           "https://www.google.com/search?q=" + kEscaped,
           "https://google.com/url?url=https://ok.example&x=" + kEscaped,
           "https://google.com/url?url=https://ok.example#&q=" + kEscaped,
           "https://google.com/url?q=mailto:a@bad.example",
           "https://notgoogle.com/url?q=" + kEscaped,
           "https://google.com.example/url?q=" + kEscaped,
           "https://urldefense.com/?x=/v3/__https://bad.example/amp__;!!",
           "https://xsafelinks.protection.outlook.com/?url=" + kEscaped}) {
    EXPECT_EQ(screener.Check(link).verdict, Verdict::kClean) << link;
  }
}

TEST(Unwrap, ALinkNestedTooDeepIsNeverClean) {
  const Screener screener = MakeScreener();
  std::string link = "https://bad.example/amp";
  for (int depth = 1; depth <= url::kMaxWrapDepth; ++depth) {
    link = SafeLink(link);
    EXPECT_EQ(screener.Check(link).verdict, Verdict::kBlocked) << depth;
  }
  EXPECT_EQ(screener.Check(SafeLink(link)).verdict, Verdict::kMaybe);
}

TEST(Unwrap, EveryListedDomainIsAWrapper) {
  EXPECT_TRUE(std::ranges::all_of(url::WrapperDomains(), url::IsWrapperHost));
}

TEST(Scanner, StopsWhenTheCallbackSaysSo) {
  const Screener screener = MakeScreener();
  int calls = 0;
  Scanner scanner(screener, [&](const Finding&) { return ++calls != 2; });
  const std::string text = "www.ok.example http://bad.example/amp ";
  const ScanSummary stopped = scanner.Finish(text + text + text);
  EXPECT_TRUE(stopped.stopped);
  EXPECT_EQ(stopped.urls, 4);
  EXPECT_FALSE(scanner.Finish(text).stopped);
  EXPECT_EQ(calls, 3);
}

}  // namespace
}  // namespace urlsieve::testing
