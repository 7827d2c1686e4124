#include "extract/extractor.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "extract/encoders.h"
#include "extract/extract.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/vector_targets.h"
#include "urlsieve/url.h"

namespace urlsieve::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::IsEmpty;
using ::testing::Not;
using namespace std::string_literals;

const std::string kUrl = "http://bad.example/a?b=c&d";

struct Sample {
  std::string bytes;
  Found expected;
};

std::vector<Sample> Samples() {
  const std::string page =
      "<p>" + std::string(45, '.') + "<a href=\"" + kUrl + "\">Click</a></p>\n";
  const std::string idn = "http://xпример.example/путь/😀";
  return {
      {"see " + kUrl + " now", {kUrl, 4, "plain"}},
      {"\x01\xFFxHTTPS://Bad.Example\0\x02"s,
       {"HTTPS://Bad.Example", 3, "plain"}},
      {"at www.bad.example/x.", {"www.bad.example/x", 3, "plain"}},
      {"ftp://bad.example/x", {"ftp://bad.example/x", 0, "plain"}},
      {"(wss://bad.example)", {"wss://bad.example", 1, "plain"}},
      {"http:u:p@%62ad.example", {"http:u:p@%62ad.example", 0, "plain"}},
      {"http:bad.example", {"http:bad.example", 0, "plain"}},
      {R"(http:\\bad.example)", {R"(http:\bad.example)", 0, "json"}},
      {"<a href=\"ht\ntp://bad.example\">",
       {"ht\ntp://bad.example", 9, "plain"}},
      {idn, {idn, 0, "plain"}},
      {"\xFF\xFE" + Utf16Le("a " + kUrl), {kUrl, 6, "utf-16le"}},
      {"\xFE\xFF" + Utf16Be("a " + kUrl), {kUrl, 6, "utf-16be"}},
      {"\x01" + Utf16Le(kUrl) + "\0\0"s, {kUrl, 1, "utf-16le"}},
      {"\0\0"s + Utf16Le(kUrl) + "\0\0"s, {kUrl, 2, "utf-16le"}},
      {"\0\0"s + Utf16Be(kUrl) + "\0\0"s, {kUrl, 2, "utf-16be"}},
      {Utf16Le("да " + idn + " нет"), {idn, 6, "utf-16le"}},
      {Utf16Be("да " + idn + " нет"), {idn, 6, "utf-16be"}},
      {"x " + HtmlDecimal(kUrl), {kUrl, 2, "html"}},
      {"&#x68&#0000116;tp&colon;&sol;/bad&period;example/a?b=c&amp;d",
       {kUrl, 0, "html"}},
      {"&quot;www&period;caf&eacute;.example&quot;",
       {"www.café.example", 6, "html"}},
      {"ht&Tab;tp://bad.example", {"ht\ttp://bad.example", 0, "html"}},
      {"{\"u\":\"" + JsonSlashes(kUrl) + "\"}", {kUrl, 6, "json"}},
      {'"' + JsonUnits(kUrl) + '"', {kUrl, 1, "json"}},
      {R"("\x68ttp://bad.example/\ud83d\ude00\nHi")",
       {"http://bad.example/😀", 1, "json"}},
      {R"("one\nwww.bad.example\ntwo")", {"www.bad.example", 6, "json"}},
      {"- hxxp://bad[.]example/a?b=c&d", {kUrl, 2, "defanged"}},
      {"hXXps[://]www(.)bad[dot]example",
       {"https://www.bad.example", 0, "defanged"}},
      {"http[:]//bad.example", {"http://bad.example", 0, "defanged"}},
      {"C2: a.bad[.]example/x,", {"a.bad.example/x", 4, "defanged"}},
      {"h=\r\nttp://bad.exa=\nmple/a?b=3Dc&d=20",
       {kUrl, 0, "quoted-printable"}},
      {"=68=74=74=70=3A=2F=2Fbad=2Eexample",
       {"http://bad.example", 0, "quoted-printable"}},
      {"=77ww.bad.example", {"www.bad.example", 0, "quoted-printable"}},
      {QuotedPrintable(page), {kUrl, 59, "quoted-printable"}},
      {"href=3D\"http://bad.example/a?b=3Dc&am=\r\np;d\"",
       {kUrl, 8, "quoted-printable+html"}},
      {"x=" + Base64("http://a.test"), {"http://a.test", 2, "base64"}},
      {Base64(" http://a.test"), {"http://a.test", 1, "base64"}},
      {Base64("  http://a.test"), {"http://a.test", 2, "base64"}},
      {Base64("www.a.test"), {"www.a.test", 0, "base64"}},
      {Base64(" www.a.test"), {"www.a.test", 1, "base64"}},
      {Base64("  WWW.A.TEST"), {"WWW.A.TEST", 2, "base64"}},
      {"/go/a" + absl::WebSafeBase64Escape("http://a.test/~~~>>>"),
       {"http://a.test/~~~", 5, "base64"}},
      {"base64\r\n\r\n" + MimeBase64(page) + "\r\n--end", {kUrl, 88, "base64"}},
      {Wrap(Base64(page), 64, "\n\t\t"), {kUrl, 79, "base64"}},
      {Wrap(Base64(kUrl), 16, "\n"), {kUrl, 0, "base64"}},
      {Base64(kUrl + "e") + "\nRegards", {kUrl + "e", 0, "base64"}},
      {"-enc " + Base64(Utf16Le("iwr " + kUrl)), {kUrl, 15, "base64+utf-16le"}},
      {Utf16Le("a " + Base64(kUrl)), {kUrl, 4, "base64+utf-16le"}},
      {Utf16Be(HtmlDecimal(kUrl)), {kUrl, 0, "utf-16be+html"}},
      {MimeBase64(HtmlDecimal(kUrl)), {kUrl, 0, "base64+html"}},
      {MimeBase64(MimeBase64(page)), {kUrl, 106, "base64"}},
      {'"' + Wrap(Base64(kUrl), 32, "\\n") + '"', {kUrl, 1, "base64+json"}},
      {JsonSlashes(Base64("http://a.test/abc???def")),
       {"http://a.test/abc???def", 0, "base64+json"}},
  };
}

TEST(Extractor, ReadsEachEncodingOnEachVectorTarget) {
  ForEachVectorTarget([] {
    for (const auto& [bytes, expected] : Samples()) {
      EXPECT_THAT(Extract(bytes).likeliest(), ElementsAre(expected)) << bytes;
    }
  });
}

TEST(Extractor, IsTheSameWhereverAChunkEnds) {
  for (const auto& [bytes, expected] : Samples()) {
    const Extracted whole = Extract(bytes);
    for (size_t cut = 0; cut <= bytes.size(); ++cut) {
      ASSERT_EQ(Extract(bytes, {cut}), whole) << bytes << " cut at " << cut;
    }
    EXPECT_EQ(Extract(bytes, std::vector<size_t>(bytes.size(), 1)), whole);
  }
}

TEST(Extractor, IsTheSameWhereverAWindowEnds) {
  constexpr size_t kStep = 4096;
  for (const auto& [bytes, expected] : Samples()) {
    // The window's end and its horizon pass over every byte, in one parity or
    // the other; UTF-16 is told apart by its alignment.
    const size_t before = kStep - extract::kMargin - bytes.size() / 2 * 2 - 16;
    for (size_t lead = before; lead < kStep + 16; lead += 2) {
      const std::string input =
          std::string(lead, '\1') + bytes + std::string(kStep, '\0');
      std::vector<Found> whole = Extract(input).readings;
      ASSERT_THAT(whole, Not(IsEmpty()));
      for (const size_t step : {kStep, kStep + 1}) {
        ASSERT_EQ(Extract(input, {lead + 3}, step).readings, whole)
            << bytes << " at " << lead;
      }
    }
  }
}

std::vector<std::string> Urls(const std::vector<Found>& readings) {
  std::vector<std::string> urls;
  urls.reserve(readings.size());
  for (const Found& found : readings) urls.push_back(found.url);
  return urls;
}

TEST(Extractor, FollowsWrappedBase64AcrossWindowsInAnyPhase) {
  std::string text;
  for (int i = 0; i < 200; ++i) text += "Please do see http://a.test/x now. ";
  for (const std::string start : {"\r\n\r\n", "\n\nbase64,", "\n\nxy\n"}) {
    for (const size_t width : {63, 64, 76}) {
      for (size_t step = 700; step < 800; ++step) {
        const std::string wrapped = Wrap(start + Base64(text), width, "\r\n");
        ASSERT_EQ(Extract(wrapped, {}, step).likeliest().size(), 200)
            << start << width << " " << step;
      }
    }
  }
  for (size_t step = 700; step < 800; ++step) {
    ASSERT_EQ(Extract("\n\n" + MimeBase64(text), {}, step).likeliest().size(),
              200)
        << step;
  }
}

TEST(Extractor, EndsUrlsSensibly) {
  const std::vector<std::vector<std::string>> cases = {
      {"Go to http://a.test/x. Or not", "http://a.test/x"},
      {"(see http://a.test/x_(y)).", "http://a.test/x_(y)"},
      {"[http://a.test/x](http://b.test/y)", "http://a.test/x",
       "http://b.test/y"},
      {"f('http://a.test/x,y',1)", "http://a.test/x,y"},
      {"\"http://a.test/x.\"", "http://a.test/x."},
      {"<http://a.test/x!>", "http://a.test/x!"},
      {"**http://a.test/x**", "http://a.test/x"},
      {"_www.a.test_", "www.a.test"},
      {"“http://a.test/x”", "http://a.test/x"},
      {"http://a.test/x，然后", "http://a.test/x"},
      {"http://a.test/x\xC0\xFF", "http://a.test/x"},
      {"1,http://a.test,2,www.b.test;3", "http://a.test", "www.b.test"},
      {"http://a.test: it is down", "http://a.test"},
      {"http://a.test:8080/x", "http://a.test:8080/x"},
      {"http://u:p,w@a.test/", "http://u:p,w@a.test/"},
      {"[http://[2001:db8::1]/x]", "http://[2001:db8::1]/x"},
      {"http://a.test%s", "http://a.test"},
      {"http://a.test/?id=42", "http://a.test/?id=42"},
      {"href=\"http://a.test/a=face\"", "http://a.test/a=face"},
      {"http://a.test/x=\nhttp://b.test", "http://a.test/x=", "http://b.test"},
      {"http://a.test/xhttp://b.test/y@https://c.test", "http://a.test/x",
       "http://b.test/y", "https://c.test"},
      {"http://a.test/2020/http://b.test", "http://a.test/2020/http://b.test",
       "http://b.test"},
      {"http://a.test/?q=http://www.b.test",
       "http://a.test/?q=http://www.b.test"},
      {"http://a.test/www.b.test", "http://a.test/www.b.test"},
      {"awww.so news://a.test Http::Get http: http:// www. www.-"},
  };
  for (const std::vector<std::string>& each : cases) {
    EXPECT_THAT(Urls(Extract(each[0]).likeliest()),
                ElementsAreArray(each.begin() + 1, each.end()))
        << each[0];
  }
}

TEST(Extractor, TriesEachReadingOfAnAmbiguousUrl) {
  const std::pair<std::string, std::string> cases[] = {
      {"http://a.test/x.", "http://a.test/x."},
      {"http://a.test/x)y", "http://a.test/x)y"},
      {"https://https://a.test/x", "https://https://a.test/x"},
      {"http://a.test/x,1,2", "http://a.test/x"},
      {"u=http://a.test/x&v=1", "http://a.test/x"},
      {"http://a.test/x了解", "http://a.test/x"},
      {"http://a.test/?a&amp;b", "http://a.test/?a&amp;b"},
      {"http://a.test/?a=3Db", "http://a.test/?a=3Db"},
      {"http://a.test/?a=\nb", "http://a.test/?a="},
      {"http://a.test/a[.]b", "http://a.test/a[.]b"},
      {R"(http://a.test\x\new)", R"(http://a.test\x\new)"},
      {"\"http://a.test/a b.exe\"", "http://a.test/a b.exe"},
      {"www.x.test's 'http://a.test/a b.exe'", "http://a.test/a b.exe"},
      {"href='http://ok.test @a.test'", "http://ok.test @a.test"},
      {"href=\"http://a.te&#10;st\"", "http://a.te\nst"},
      {"'http://a.test/,,,,,,,,,,,,,,,,,,x'+y",
       "http://a.test/,,,,,,,,,,,,,,,,,,x"},
      {"http://ok.test/,http://a.test/http://b", "http://a.test/http://b"},
  };
  for (const auto& [text, url] : cases) {
    EXPECT_THAT(Urls(Extract(text).readings), Contains(url)) << text;
  }
}

TEST(Extractor, EndsALinkAttributeAtItsQuoteAlone) {
  EXPECT_THAT(Urls(Extract("<a HREF='http://a.test/1,2.'>").readings),
              ElementsAre("http://a.test/1,2."));
  EXPECT_THAT(
      Urls(Extract("<a href=\"http://a.test/&#128;&#159;\">").likeliest()),
      ElementsAre("http://a.test/€Ÿ"));
  EXPECT_THAT(Urls(Extract("w('<a href=\"http://a.test/x'+y+'\">')").readings),
              Contains("http://a.test/x"));
}

TEST(Extractor, NeverCutsAHostAtAnEscape) {
  for (const char* text :
       {"http://a.test&#46;ok.test", "http://a.test=\n.ok.test",
        "http://a.test[.]ok.test", "http://a.test%2Eok.test",
        "http://a.test:pw@ok.test"}) {
    EXPECT_THAT(Urls(Extract(text).readings), Not(Contains("http://a.test")))
        << text;
  }
}

TEST(Extractor, FollowsALongUrlAcrossWindows) {
  const std::string url = "http://" + std::string(300'000, 'u') + "@a.test/x";
  for (const auto encode :
       {Utf16Le, MimeBase64, QuotedPrintable, JsonSlashes}) {
    EXPECT_TRUE(Urls(Extract(encode(url)).likeliest()) == std::vector{url});
  }
  const std::string slashes = "http:" + std::string(300'000, '/') + "a.test";
  EXPECT_TRUE(Urls(Extract(slashes).likeliest()) == std::vector{slashes});
  const std::string padded =
      "&#" + std::string(300'000, '0') + "104;ttp://a.test";
  EXPECT_THAT(Urls(Extract(padded).likeliest()), ElementsAre("http://a.test"));
}

TEST(Extractor, CutsAUrlAtTheLimitAndGoesOn) {
  const std::string url = "http://a.test/" + std::string(3 * kMaxUrlBytes, '.');
  const std::vector<Found> found =
      Extract('"' + url + "\" www.b.test").readings;
  EXPECT_TRUE(std::ranges::count(Urls(found), url.substr(0, kMaxUrlBytes)) ==
              1);
  EXPECT_EQ(found.back(), (Found{"www.b.test", url.size() + 3, "plain"}));
}

// The time is the benchmark's to show; the output bounds the screener's work.
TEST(Extractor, OutputIsLinearInHostileInput) {
  for (const std::string unit : {"http://", "www.a,", "a[.]", "&#", "aHR0cDov",
                                 "'http://a/ ", "http://a/=41&lt\\/,.("}) {
    const auto output_bytes = [&](int count) {
      std::string input;
      for (int i = 0; i < count; ++i) input += unit;
      size_t bytes = 0;
      for (const Found& found : Extract(input).readings) {
        bytes += found.url.size();
      }
      return bytes;
    };
    EXPECT_LE(output_bytes(4000), 5 * output_bytes(1000)) << unit;
  }
}

TEST(Extractor, ReportsEachUrlInOneOfTwoParts) {
  for (const Sample& sample : Samples()) {
    const std::string input = std::string(2000, '\1') + sample.bytes;
    int count = 0;
    extract::Extractor extractor([&](std::span<const extract::FoundUrl> all) {
      count += std::ranges::count_if(all, &extract::FoundUrl::first);
      return true;
    });
    for (size_t cut = 2000; cut < input.size(); ++cut) {
      count = 0;
      extractor.Finish(input.substr(extractor.SelectPart(0, cut)));
      extractor.Finish(input.substr(extractor.SelectPart(cut, UINT64_MAX)));
      ASSERT_EQ(count, 1) << sample.bytes << " cut at " << cut;
    }
  }
}

TEST(Extractor, StopsWhenToldAndStartsAfresh) {
  std::vector<uint64_t> offsets;
  extract::Extractor extractor(
      [&](std::span<const extract::FoundUrl> readings) {
        offsets.push_back(readings[0].offset);
        return false;
      });
  const std::string chunk = "  www.a.test" + std::string(200'000, ' ');
  EXPECT_FALSE(extractor.Feed(chunk));
  EXPECT_FALSE(extractor.Feed(chunk));
  extractor.Finish(chunk);
  extractor.Finish("www.b.test");
  EXPECT_THAT(offsets, ElementsAre(2, 0));
}

TEST(Extractor, NamesWhatItCannotLookInto) {
  const std::string zip = "PK\3\4\x14\0\0\0\x08\0"s + std::string(16, 'x') +
                          "\5\0\0\0a.txt"s + std::string(40, '\xAB');
  const std::string gzip = "\x1F\x8B\x08" + std::string(40, '\0');
  const std::string tar =
      std::string(257, '\0') + "ustar" + std::string(250, '\0');
  const std::string filler(300'000, ' ');
  const std::pair<std::string, std::string> cases[] = {
      {zip, "zip"},
      {"MZ" + filler + zip, "zip"},
      {"Subject: x\n\n" + MimeBase64(zip), "zip"},
      {gzip, "gzip"},
      {filler + Base64(gzip), "gzip"},
      {tar + gzip, "gzip"},
      {"BZh91AY&SY....", "bzip2"},
      {"\n%PDF-1.7\n" + filler + "<</Filter/FlateDecode>>", "PDF"},
      {MimeBase64("%PDF-1.7\n<</F#69lter/Fl>>stream\nx\x9C"), "PDF"},
      {"%PDF-1.4\n<</Length 2>>stream\nBT", ""},
      {tar + "plain text", ""},
      {"if (magic == \"PK\3\4\") Unzip(file, \"/Filter\"); else Fail();", ""},
  };
  for (const auto& [bytes, format] : cases) {
    EXPECT_EQ(Extract(bytes).packed_format, format) << bytes.substr(0, 40);
  }
}

// Plants each URL between slices of a real program and of real text, in each
// encoding by turns, and expects a reading that is that URL at that offset.
void ExpectAllFound(const std::vector<std::string>& urls) {
  const std::string hosts[] = {ReadFile(ProgramPath("extract_tests")),
                               ReadFile(SourcePath("LICENSE"))};
  const auto plain = +[](const std::string& text) { return text; };
  const std::vector encoders = {plain,       Utf16Le,         Utf16Be,
                                HtmlDecimal, JsonSlashes,     JsonUnits,
                                MimeBase64,  QuotedPrintable, plain};
  std::mt19937 random(7);
  std::string input;
  std::vector<std::pair<uint64_t, std::string>> planted;
  for (const std::string& url : urls) {
    const std::string& host = hosts[random() % 2];
    input += host.substr(random() % host.size(), random() % 1000);
    input.append(2 + input.size() % 2, '\0');
    planted.emplace_back(input.size(), url);
    input += encoders[random() % encoders.size()](url) + "\0\0"s;
  }
  std::vector<size_t> chunk_sizes(200);
  for (size_t& size : chunk_sizes) size = random() % 100'000;
  std::set<std::pair<uint64_t, std::string>> found;
  for (const Found& reading : Extract(input, chunk_sizes).readings) {
    found.emplace(reading.offset, reading.url);
  }
  std::erase_if(planted,
                [&](const auto& each) { return found.contains(each); });
  for (const auto& [offset, url] : planted) {
    ADD_FAILURE() << url << " as "
                  << ::testing::PrintToString(input.substr(offset, 20));
  }
}

TEST(Extractor, FindsPlantedUrls) {
  std::mt19937 random(1);
  constexpr std::string_view kBytes =
      "abcXYZ0123456789///??&&==%-_.,;:'()[]!*~+$#";
  std::vector<std::string> urls(2000);
  for (std::string& url : urls) {
    url = "https://h" + std::to_string(random()) + ".example/";
    for (size_t n = random() % 150; n > 0; --n) {
      url += kBytes[random() % kBytes.size()];
    }
  }
  ExpectAllFound(urls);
}

TEST(Extractor, FindsTenThousandRealUrls) {
  SKIP_WITHOUT_TEST_DATA();
  std::vector<std::string> all =
      ReadLines(DataPath("large/urls-malicious.txt.gz"));
  // Outside quotes, these bytes end a URL.
  std::erase_if(all, [](const std::string& url) {
    return url.find_first_of(" \t\"<>") != std::string::npos;
  });
  std::vector<std::string> urls;
  std::ranges::sample(all, std::back_inserter(urls), 10'000, std::mt19937(1));
  ASSERT_EQ(urls.size(), 10'000);
  for (std::string& url : urls) {
    if (!url.starts_with("http")) url.insert(0, "http://");
  }
  ExpectAllFound(urls);
}

}  // namespace
}  // namespace urlsieve::testing
