// Feeds as their publishers ship them.
#include <gmock/gmock.h>
#include <re2/re2.h>

#include <algorithm>

#include "support/files.h"
#include "support/status.h"
#include "urlsieve/compiler.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

struct Published {
  const char* file;
  const char* format;
  uint64_t rules;  // Counted by a script that shares no code with the library.
};

constexpr Published kFeeds[] = {
    {"adblock-adguard-urlhausfilter.txt", "adblock", 1991},
    {"adblock-exceptions-hagezi.txt", "adblock", 481},
    {"adblock-hagezi.txt", "adblock", 1990},
    {"adblock-phishingdatabase.txt", "adblock", 2000},
    {"adblock-ubo-urlhausfilter.txt", "adblock", 1991},
    {"bind-urlhausfilter.conf", "bind", 619},
    {"cidr-firehol.netset", "plain", 1966},
    {"cidr-spamhaus-drop.txt", "plain", 737},
    {"cidr6-spamhaus-drop.txt", "plain", 51},
    {"csv-noheader-tweetfeed.csv", "csv", 1845},
    {"defanged-csv-infoblox.csv", "csv", 1543},
    {"defanged-text-unit42.txt", "plain", 203},
    {"dnsmasq-blocklistproject.conf", "dnsmasq", 1904},
    {"dnsmasq-urlhausfilter.conf", "dnsmasq", 619},
    {"domains-phishingdatabase.txt", "plain", 2000},
    {"hosts-abusech.txt", "hosts", 869},
    {"hosts-blocklistproject.txt", "hosts", 1904},
    {"hosts-stevenblack.txt", "hosts", 1851},
    {"ips-phishingdatabase.txt", "plain", 2000},
    {"jpcert-csv-jpcert.csv", "csv", 1963},
    {"misp-csv-citizenlab.csv", "csv", 462},
    {"phishtank-csv-phishtank.csv", "csv", 1920},
    {"phishtank-json-phishtank.json", "json", 5},
    {"rpz-urlhausfilter.conf", "rpz", 619},
    {"squid-dstdomain-blackweb.txt", "plain", 2000},
    {"squidguard-domains-ut1.txt", "plain", 2000},
    {"squidguard-urls-ut1.txt", "plain", 1994},
    {"threatfox-csv-abusech.csv", "csv", 1964},  // 3 have a doubled scheme.
    {"toplist-majestic.csv", "csv", 999},
    {"toplist-umbrella.csv", "csv", 1000},
    {"unbound-hagezi.conf", "unbound", 1989},
    {"unbound-urlhausfilter.conf", "unbound", 619},
    {"urlhaus-csv-abusech.csv", "csv", 1970},
    {"urlhaus-text-abusech.txt", "plain", 1997},
    {"urls-invalid-phishingdatabase.txt", "plain", 5},
    {"urls-openphish.txt", "plain", 42},
    {"urls-phishingdatabase.txt", "plain", 1865},
    {"wildcard-hagezi.txt", "plain", 1990},
    {"wildcard-urlhausfilter.txt", "plain", 1994},
};

// Counted with grep, jq and Python's own CSV and YAML readers.
constexpr Published kIntel[] = {
    {"csv-meta.csv", "csv", 9},
    {"defender.csv", "csv", 348},
    {"json-feodo.json", "json", 5},
    {"report-eset.adoc", "asciidoc", 2},
    {"stix2-amnesty.json", "stix", 300},
    {"suricata-echap.rules", "suricata", 990},
    {"yaml-phantom.yaml", "yaml", 487},
};

// The links in a feed's comments and reference columns, and its sinks.
std::vector<std::string> References(const std::string& text) {
  static const RE2 kReference(
      R"((?m)(?:^[#!;][^\n]*?(https?://[^\s"]+))"
      R"(|[,"](https?:[\\/]+(?:www\.phishtank\.com[\\/]+phish_detail)"
      R"(|(?:urlhaus|bazaar)\.abuse\.ch/|x\.com/\w+/status/)[^\s,"]*)))",
      RE2::Latin1);
  std::vector<std::string> links = {"localhost", "localhost.localdomain"};
  re2::StringPiece rest = text;
  for (std::string in_comment, in_column;
       RE2::FindAndConsume(&rest, kReference, &in_comment, &in_column);) {
    links.push_back(in_comment + in_column);
  }
  return links;
}

TEST(PublishedFeeds, CompileWithNoOptionsAndBlockNoReference) {
  SKIP_WITHOUT_TEST_DATA();
  size_t references = 0;
  for (const auto& [file, format, rules] : kFeeds) {
    SCOPED_TRACE(file);
    const std::string path = DataPath(std::string("feeds/") + file);
    const bool allow = path.contains("exceptions");
    Compiler compiler;
    ASSERT_OK(compiler.AddFile(path, {.allow = allow}));
    const auto [database, report] = Must(std::move(compiler).Build());
    EXPECT_EQ(report.feeds[0].format, format);
    EXPECT_EQ(report.feeds[0].rules, rules);
    const Screener screener(database);
    for (const std::string& link : References(ReadFile(path))) {
      EXPECT_EQ(screener.Check(link).verdict, Verdict::kClean) << link;
      ++references;
    }
    if (!path.contains("firehol")) {
      EXPECT_EQ(screener.Check("127.0.0.1").verdict, Verdict::kClean);
      EXPECT_EQ(screener.Check("0.0.0.0").verdict, Verdict::kClean);
    }
  }
  EXPECT_GT(references, 6000);
}

TEST(PublishedIntel, GivesItsIndicatorsAndNoCitation) {
  SKIP_WITHOUT_TEST_DATA();
  for (const auto& [file, format, rules] : kIntel) {
    SCOPED_TRACE(file);
    Compiler compiler;
    ASSERT_OK(compiler.AddFile(DataPath(std::string("intel/") + file)));
    const CompileReport report = Must(std::move(compiler).Build()).report;
    EXPECT_EQ(report.feeds[0].format, format);
    EXPECT_EQ(report.feeds[0].rules, rules);
  }
}

}  // namespace
}  // namespace urlsieve::testing
