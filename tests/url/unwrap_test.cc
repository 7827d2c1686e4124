// Wrapped links, as the screener and the scanner see them.
#include "url/unwrap.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "support/databases.h"
#include "support/status.h"
#include "urlsieve/compiler.h"
#include "urlsieve/scanner.h"

namespace urlsieve::testing {
namespace {

using ::testing::ElementsAre;

Screener MakeScreener() {
  Compiler compiler;
  for (const char* rule :
       {"bad.example/a-b?c=d", "bad.example/a+++b", "bad.example/é€/x",
        "bad.example/amp", "whole.example", "käse.example"}) {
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
      "https://urldefense.com/v3/__https://bad.example/a%2A%2ABb__;Kysr!!o$",
      "https://teams.public.onecdn.static.microsoft/evergreen-assets/safelinks/"
      "2/atp-safelinks.html?url=" +
          kEscaped,
      "https://smex-ctp.trendmicro.com/wis/clicktime/v1/query?url=" + kEscaped,
      "https://protect2.fireeye.com/v1/url?k=1&u=" + kEscaped,
      "https://clicktime.symantec.com/3Ab?u=" + kEscaped,
      "https://protect.checkpoint.com/v2/r01/___https://bad.example/"
      "a-b?c=d___.Yz",
      "https://secure-web.cisco.com/1Ab/" + kEscaped,
      "https://a.r.eu-west-1.awstrack.me/L0/" + kEscaped + "/1/01-aa/x=1",
      "https://protect-eu.mimecast.com/s/Ab?domain=whole.example",
      "https://lm.facebook.com/l.php?u=" + kEscaped,
      "https://www.linkedin.com/redir/redirect?url=" + kEscaped,
      "https://www.youtube.com/redirect?event=x&q=" + kEscaped,
      "https://www.google.fr/aclk?sa=l&adurl=" + kEscaped,
      "https://translate.google.com/translate?sl=auto&u=" + kEscaped,
      "https://www.googleadservices.com/pagead/aclk?adurl=" + kEscaped,
      "https://www.bing.com/ck/"
      "a?!&&p=1&u=a1aHR0cHM6Ly9iYWQuZXhhbXBsZS9hbXA&ntb=1",
      "https://bad-example.cdn.ampproject.org/i/bad.example/amp",
      "https://bad-example.translate.goog/a-b?_x_tr_sl=auto&c=d&_x_tr_tl=en",
      "https://ample.translate.goog/amp?_x_tr_hp=1-bad-ex&_x_tr_enc=1",
      "https://0-kse--qla-example.translate.goog/?_x_tr_enc=0",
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
           "https://www.youtube.com/results?q=" + kEscaped,
           "https://www.youtube.com/redirected?q=" + kEscaped,
           "https://www.trendmicro.com/?url=" + kEscaped,
           "https://xlinkedin.com/redir/redirect?url=" + kEscaped,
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
  for (const url::WrapperPlace& place : url::WrapperPlaces()) {
    EXPECT_TRUE(url::IsWrapperHost("ctp." + place.domain)) << place.domain;
  }
}

TEST(Unwrap, UndoesTheOperatorsOwn) {
  const Screener screener(MakeDatabase({"bad.example"}),
                          {.wrappers = {"https://A.test/*/go?to=x{url}",
                                        "*-b.c.test/r/{base64}/"}});
  for (const char* link : {"http://eu.a.test/7/go?k=1&to=xbad.example",
                           "http://eu-b.c.test/r/YmFkLmV4YW1wbGU/1"}) {
    EXPECT_EQ(screener.Check(link).verdict, Verdict::kBlocked) << link;
  }
  for (const char* link :
       {"http://a.test/go?to=xbad.example", "http://a.test/7/go?to=bad.example",
        "http://b.c.test/r/YmFkLmV4YW1wbGU"}) {
    EXPECT_EQ(screener.Check(link).verdict, Verdict::kClean) << link;
  }
}

TEST(Unwrap, AFormThatIsNotValidClearsNothing) {
  for (const char* form :
       {"a.test", "{url}", "a.test?{url}", "a.test?a=1&b={url}", "test/{url}",
        "a.test:80/{url}"}) {
    const Result result =
        Screener(MakeDatabase({"bad.example"}), {.wrappers = {form}})
            .Check("ok.example");
    EXPECT_EQ(result.verdict, Verdict::kMaybe) << form;
    EXPECT_THAT(std::string(result.cause.message()),
                ::testing::HasSubstr(form));
  }
}

TEST(Screener, ReadsPastedAndDefangedUrlsEachWay) {
  const Screener screener(
      MakeDatabase({"www.bad.example", "a.test/x", "b.test/x%C2%A0"}));
  Scanner scanner(screener, [](const Finding& finding) {
    return finding.result.verdict != Verdict::kBlocked;
  });
  for (const char* url :
       {"\u00A0http://a.test/x\u00A0", "\u200Bhttps://a.test/x\u200B",
        "\uFEFFhttp://a.test/x", "http://a.test/x\u00A0 ",
        "http://b.test/x\u00A0", "http://www.bad.example\u00A0", R"(a\.test/x)",
        R"(http://a\.test/x)", R"(hxxp://www.bad\.example)",
        R"(http://www.bad\.example/y)",
        R"(http://www.bad.example\.ok.test/)"}) {
    EXPECT_EQ(screener.Check(url).verdict, Verdict::kBlocked) << url;
    EXPECT_TRUE(scanner.Finish(std::string("See ") + url).stopped) << url;
  }
  EXPECT_EQ(screener.Check(R"(http://ok.test\.a.test/y)").verdict,
            Verdict::kClean);
}

TEST(Scanner, FlagsAListedUrlInAQuery) {
  const Screener screener = MakeScreener();
  std::vector<std::string> found;
  Scanner scanner(screener, [&](const Finding& finding) {
    found.push_back(Describe(finding.result).substr(0, 19));
    return true;
  });
  for (const std::string& link : std::vector<std::string>{
           "https://a.test/out?k=1&to=" + kEscaped + "&z",
           "https://a.test/out?to=https://bad.example/a-b?c=d",
           "https://a.test/out?to=https%253A%252F%252Fbad.example%252Famp",
           "https://a.test/out?to=//bad.example/amp",
           SafeLink("https://a.test/out?to=" + kEscaped)}) {
    found.clear();
    scanner.Finish(link);
    EXPECT_THAT(found, ElementsAre("flagged bad.example")) << link;
  }
  found.clear();
  scanner.Finish(
      "https://a.test/out?to=https://ok.example "
      "https://www.bing.com/search?q=" +
      kEscaped);
  EXPECT_THAT(found, ElementsAre());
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
