// The canonical form, by example and against published vectors.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/escaping.h"
#include "support/files.h"
#include "support/status.h"
#include "urlsieve/url.h"

namespace urlsieve {
namespace {

using nlohmann::json;
using Examples = std::vector<std::pair<std::string, std::string>>;

// The canonical form, or the error's message.
std::string Canon(std::string_view url) {
  const absl::StatusOr<std::string> canonical = Canonicalize(url);
  return canonical.value_or(testing::ErrorOf(canonical));
}

void ExpectAll(const Examples& examples) {
  for (const auto& [url, expected] : examples) {
    EXPECT_EQ(Canon(url), expected) << url.substr(0, 200);
  }
}

// The cases of a file of vectors, without its comments.
std::vector<json> Vectors(const std::string& name) {
  std::string text = testing::ReadFile(testing::DataPath("url/" + name));
  // Invalid cases hold lone surrogates, which the JSON parser would refuse.
  for (size_t at = 0; (at = text.find("\\ud900", at)) != text.npos;) {
    text.replace(at, 6, "\\ufffd");
  }
  std::vector<json> cases = json::parse(text);
  std::erase_if(cases, [](const json& item) { return item.is_string(); });
  return cases;
}

TEST(Canonical, SplitsAsABrowserDoes) {
  ExpectAll({
      {" HTTPS://u:p@A.example:8443/P?Q#f\n", "https://a.example/P?Q"},
      {"ht\ttp://a\n.example/b\rc", "http://a.example/bc"},
      {"a.example", "http://a.example/"},
      {"a.example:443", "http://a.example/"},
      {"//a.example?x", "http://a.example/?x"},
      {"wss:a.example", "wss://a.example/"},
      {"http:\\/\\a.example:\\b", "http://a.example/b"},
      {"http://ok.example%2F@a.example/", "http://a.example/"},
      {"http://a.example\\@ok.example/", "http://a.example/@ok.example/"},
      {"http://a.example#@ok.example/", "http://a.example/"},
      {"http://a@b@c.example/d@e", "http://c.example/d@e"},
  });
}

TEST(Canonical, RestoresOnlyWhatNoBrowserOpens) {
  ExpectAll({
      {"hXXps://a[.]example/b[.]exe", "https://a.example/b.exe"},
      {"hxxp[://]a[DOT]example[:]81/", "http://a.example/"},
      {"https[:]//a.example/", "https://a.example/"},
      {"a[.]example", "http://a.example/"},
      {"http://a.example/b[.]exe", "http://a.example/b[.]exe"},
      {"http://x[.]@a.example/b[.]exe", "http://a.example/b[.]exe"},
      {"hxxp.example", "http://hxxp.example/"},
      {"a(..)b.example/(.)", "http://a%28.)b.example/(.)"},
      {"a%28.)b.example/(.)", "http://a%28.)b.example/(.)"},
      {"a%7Bdot}b(.example", "http://a%7Bdot}b(.example/"},
  });
}

TEST(Canonical, NormalizesHosts) {
  ExpectAll({
      {"http://..A..example../", "http://a.example/"},
      {"http://.../", "http://./"},
      {"http://%2561.example/", "http://a.example/"},
      {"http://a%2Fb%40.example/", "http://a%2Fb%40.example/"},
      {"http://B\u00DCcher\u3002example/", "http://xn--bcher-kva.example/"},
      {"http://u\u0308.example/", "http://xn--tda.example/"},
      {"http://\u3164.b\u00ADad.example/", "http://bad.example/"},
      {"http://\U0002EBF0.example/",
       "http://xn--8g0n.example/"},  // Unicode 15.1
      {"http://A\xFF.example/", "http://a%FF.example/"},
      {"http://0xC0.00.513/", "http://192.0.2.1/"},
      {"http://\uFF11\uFF19\uFF12.0.2.1./", "http://192.0.2.1/"},
      {"http://192.0.2.256/", "http://192.0.2.256/"},
      {"http://192.0.2.08/", "http://192.0.2.08/"},
      {"http://[2001:DB8:0:0:1:0:0:0]:1/", "http://[2001:db8:0:0:1::]/"},
      {"2001:db8::0:1", "http://[2001:db8::1]/"},
      {"http://[64:ff9b::192.0.2.1]/", "http://192.0.2.1/"},
  });
}

TEST(Canonical, NormalizesPathsAndQueries) {
  ExpectAll({
      {"a.example/b/./c/%2E%2e/d/.", "http://a.example/b/d/"},
      {"a.example/b//../c", "http://a.example/b/c"},
      {"a.example/../../b", "http://a.example/b"},
      {"a.example/b/c/..%2F..%5Cd", "http://a.example/d"},
      {"a.example/b%3Fc%23 \xC3?%2541%26/../ x",
       "http://a.example/b%3Fc%23%20%C3?A&/../%20x"},
      {"a.example/%%34%31%", "http://a.example/A%25"},
      {"a.example/b #c", "http://a.example/b%20"},
  });
}

TEST(Canonical, NamesWhatIsWrong) {
  ExpectAll({
      {"", "no host"},
      {"http://u@:80/", "no host"},
      {"mailto:a@b.example", "not a web scheme"},
      {"/a.example", "a path with no host"},
      {"http://a.example:8o/", "the port is not a number"},
      {"http://[2001:db8::1/", "bad IPv6 address"},
      {"http://[a.example]/", "bad IPv6 address"},
      {"a.example/" + std::string(kMaxUrlBytes, 'a'),
       "longer than the limit of 2 MiB a URL"},
  });
}

TEST(PublishedVectors, SafeBrowsing) {
  SKIP_WITHOUT_TEST_DATA();
  Examples examples;
  for (const json& item : Vectors("safebrowsing-canonical.json")) {
    examples.emplace_back(
        item.value("input", testing::FromHex(item.value("input_hex", ""))),
        item["canonical"]);
  }
  EXPECT_EQ(examples.size(), 33);
  ExpectAll(examples);
}

TEST(PublishedVectors, UrlStandard) {
  SKIP_WITHOUT_TEST_DATA();
  const std::set<std::string> web = {"http:", "https:", "ftp:", "ws:", "wss:"};
  Examples examples;
  for (const json& item : Vectors("urltestdata.json")) {
    if (!web.contains(item.value("protocol", ""))) continue;
    const std::string input = item["input"];
    const bool is_absolute =
        input.starts_with(item.value("protocol", "") + "//");
    if (!item["base"].is_null() && !is_absolute) continue;
    examples.emplace_back(input,
                          testing::Must(Canonicalize(item.value("href", ""))));
  }
  EXPECT_GT(examples.size(), 150);
  ExpectAll(examples);
}

TEST(PublishedVectors, Idna) {
  SKIP_WITHOUT_TEST_DATA();
  Examples examples;
  for (const char* file : {"IdnaTestV2.json", "toascii.json"}) {
    for (const json& item : Vectors(file)) {
      if (item["output"].is_null() || item.value("input", "").empty()) continue;
      examples.emplace_back("https://" + item.value("input", "") + "/x",
                            testing::Must(Canonicalize(
                                "https://" + item.value("output", "") + "/x")));
    }
  }
  EXPECT_GT(examples.size(), 1553);
  ExpectAll(examples);
}

}  // namespace
}  // namespace urlsieve
