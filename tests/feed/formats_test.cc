// What each format lists, and what it only mentions.
#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "absl/strings/str_replace.h"
#include "feed/cases.h"
#include "support/files.h"

namespace urlsieve::testing {
namespace {

std::string Repeat(const std::string& text, size_t count) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

const std::map<std::string, std::string>& Samples() {
  static const std::map<std::string, std::string> kSamples = {
      {"adblock.txt",
       "adblock: @@good.bad.example bad.example files.example/u/setup.exe "
       "phish.test"},
      {"defender.csv", "csv: bad.example files.example/u/1.exe"},
      {"misp.json", "misp: 192.0.2.7 bad.example files.example/u/1.exe"},
      {"otx.json", "otx: bad.example files.example/u/1.exe"},
      {"ranges.p2p", "p2p: 192.0.2.0/24 198.51.100.7"},
      {"ranges.tsv", "csv: 192.0.2.0/24 198.51.100.0/25"},
      {"records.yaml", "yaml: 192.0.2.7 bad.example files.example/u/1.exe"},
      {"report.adoc", "asciidoc: 192.0.2.7 bad.example phish.test"},
      {"report.md",
       "markdown: 192.0.2.7 bad.example files.example/u/1.exe phish.test"},
      {"stix.json", "stix: bad.example files.example/u/1.exe phish.test"},
      {"suricata.rules",
       "suricata: 192.0.2.7 198.51.100.0/24 bad.example files.example/u/1.exe"},
      {"urls", "squidguard: files.example/u/kit* phish.test/login"},
      {"zeek.intel", "zeek: 192.0.2.0/24 bad.example files.example/u/1.exe"},
      {"bind.conf", "bind: bad.example phish.test"},
      {"commented-header.csv", "csv: bad.example/a,b files.example/u/1.exe"},
      {"dnsmasq.conf", "dnsmasq: bad.example phish.test worse.example"},
      {"header.csv",
       "csv: bad.example phish.test/login?a=1&amp;b=2 "
       "phish.test/login?a=1&b=2"},
      {"hosts.txt", "hosts: bad.example worse.example www.phish.test"},
      {"no-header.csv", "csv: 192.0.2.7 bad.example files.example/u/1.exe"},
      {"plain.txt",
       "plain: 192.0.2.7 bad.example files.example/u/1.exe "
       "login.phish.test/verify?id=7"},
      {"ranges.txt", "plain: 192.0.2.0/24 198.51.100.128/25 2001:db8:bad::/48"},
      {"records.json", "json: files.example/u/1.exe phish.test/login"},
      {"records.jsonl", "jsonl: 192.0.2.7 bad.example"},
      {"report.txt",
       "report: 192.0.2.7 bad.example files.example/u/1.exe phish.test "
       "worse.example"},
      {"rpz.zone", "rpz: 192.0.2.7 @@=good.bad.example bad.example phish.test"},
      {"rules.txt",
       "rules: 192.0.2.0/24 =shared.example @@good.bad.example bad.example "
       "files.example/u/1.exe"},
      {"top-sites.csv", "csv: code.example files.example news.example"},
      {"typed.csv", "csv: 192.0.2.7 bad.example files.example/u/1.exe"},
      {"unbound.conf", "unbound: bad.example phish.test"},
      {"wildcard.txt",
       "plain: 192.0.2.7 bad.example eu.bad.example phish.test"},
  };
  return kSamples;
}

std::string Utf16(const std::string& ascii, bool big_endian) {
  std::string text = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) {
    text += {big_endian ? '\0' : c, big_endian ? c : '\0'};
  }
  return text;
}

TEST(Samples, GiveTheSameRulesHoweverTheyAreSaved) {
  std::set<std::string> formats;
  const TempDir folder;
  for (const auto& file :
       std::filesystem::directory_iterator(SourcePath("corpus/feeds"))) {
    const std::string& summary = Samples().at(file.path().filename());
    const std::string text = ReadFile(file.path());
    const auto ending = [&text](const char* end) {
      return absl::StrReplaceAll(text, {{"\n", end}});
    };
    for (const std::string& saved :
         {text, ending("\r\n"), ending("\r"), ending("\n\n"), "\n \n" + text,
          "\xEF\xBB\xBF" + text, text.substr(0, text.size() - 1),
          Utf16(ending("\r\n"), false), Utf16(text, true)}) {
      EXPECT_EQ(SummaryOfFile(folder.Write(file.path().filename(), saved)),
                summary)
          << file.path();
    }
    formats.insert(summary.substr(0, summary.find(':')));
  }
  EXPECT_THAT(formats, ::testing::UnorderedElementsAreArray(FeedFormats()));
}

TEST(Lists, TakeOnlyWhatIsShapedLikeAnEntry) {
  ExpectAll({
      {"*.a.test\n1.5\n02.01.2027\n10:25:00\nme@mail.test\nword\nv1.2b\n"
       "192.0.2.9-192.0.2.1\nnews.test##.ad\nloader.exe\nC:\\x.exe\n",
       "plain: a.test"},
      {"\"a.test\"\n\u00A0b.test\u200B\n\uFEFFhttp://c.test/\nD.TEST.\n",
       "plain: a.test b.test c.test d.test"},
      {"http://a.test/my file.exe\nb.test\nc.test\tnote\nd.test // note\n",
       "plain: a.test/my%20file.exe b.test c.test d.test"},
      {"192.000.002.010\n2001:db8::1\n192.0.2.63/1\n[2001:db8::2]:80\n",
       "plain: 192.0.2.10 192.0.2.63/1 [2001:db8::1] [2001:db8::2]"},
      {"[2001:db8::1]\n", "plain: [2001:db8::1]"},
      {"bücher.test\nbank.test@evil.test/login\n",
       "plain: evil.test/login xn--bcher-kva.test"},
      {"gov.uk\n*.zip\n.netlify.app\nhttps://files.test/#!abc\n",
       "plain: *.netlify.app *.zip =gov.uk files.test?"},
      {"a.test/?x=1&amp;amp;y\n",
       "plain: a.test?x=1&amp;amp;y a.test?x=1&amp;y a.test?x=1&y"},
      // Lists get pasted together.
      {"a.test\n*.b.test\n*.c.test\n0.0.0.0 "
       "d.test\n||e.test^\naddress=/f.test/",
       "plain: a.test b.test c.test d.test e.test f.test"},
      {Repeat("a.test\n", 500) + "192.0.2.1\tb.test\n", "plain: a.test b.test"},
  });
}

TEST(Reports, CountDefangedEntriesAndNotCitations) {
  ExpectAll({
      {"* `hxxps[:]//a[.]test/x`, (b[dot]test), C2:hxxp://c{.}test.\n",
       "report: a.test/x b.test c.test"},
      {"See [this](https://vendor.test/a) on \u201Ca[.]test\u201D,b[.]test\n",
       "report: a.test b.test"},
      {"- a[.]test\n- https://vendor.test/a\nvendor.test saw it\n"
       "- me[@]mail[.]test, john[.]doe[at]mail[.]test\n",
       "report: a.test"},
      {"http://a.test/x[.]exe\nhxxp://b[.]test/x[.]exe\n",
       "plain: a.test/x.exe a.test/x[.]exe b.test/x.exe"},
      {"a[.]test - C2\nb[.]test - and c[.]test\n",
       "report: a.test b.test c.test"},
      {"a[.]test, b[.]test\nc[.]test, d[.]test\n",
       "report: a.test b.test c.test d.test"},
      {"Vendor, https://vendor.test/a\nHello, a[.]test\nBye, all\n",
       "report: a.test"},
      {"Found:\n| Indicator | Source |\n|---|---|\n| a.test | https://v.test "
       "|\n"
       "Also b[.]test, see https://v.test/x\n",
       "markdown: a.test b.test"},
  });
}

TEST(Adblock, NeverWidensAFilter) {
  const std::string first = "[Adblock Plus]\n||z.test^\n";
  for (const char* filter :
       {"||a.test^$script", "||a.test^$all,domain=b.test",
        "||a.test^$badfilter", "||a.test^$~document", "||a.test^$dnstype=AAAA",
        "||ads.", "||ad", ".ad.", "-ad.zip", ".com/ads/", "ad.", "/ads/",
        "a.test#@#.ad", "a.test,b.test#?#p", "a.test$$script", "a.test/x$image",
        "||a.test/#!x", "*$document", "|http://"}) {
    EXPECT_EQ(Summary(first + filter), "adblock: z.test") << filter;
  }
  ExpectAll({
      {"||zip^\n||a.test\n||b.test^|\n||c.test^$document,popup\nd.test^\n",
       "adblock: *.zip a.test b.test c.test d.test"},
      {"||a.test/X^$match-case\n||b.test/X|\n|https://c.test/x\n",
       "adblock: =c.test/x* a.test/X b.test/x?"},
      {"||192.0.2.0/24^\n||[2001:db8::1]^\n||bad.site^\n0.0.0.0 a.test\n",
       "adblock: =192.0.2.0/24 [2001:db8::1] a.test bad.site"},
      {"@@||a.test^\n", "adblock: @@a.test", {.allow = true}},
  });
}

TEST(Resolvers, BlockOnlyWhatTheyAnswerForThemselves) {
  ExpectAll({
      {"192.0.2.1 a.test\n:: b.test\n0 c.test#x\n127.0.0.1\td.test e.test\n",
       "hosts: b.test c.test d.test e.test"},
      {"192.0.2.1 a.test\n192.0.2.1 b.test\n192.0.2.2 c.test\n",
       "hosts: a.test b.test"},
      {"192.0.2.1 a.test\n192.0.2.2 b.test\n",
       "hosts: a.test b.test",
       {.format = "hosts"}},
      {"0.0.0.0\ta.test\n0.0.0.0\tb.test\n", "hosts: a.test b.test"},
      {"0.0.0.0 a.test\n192.168.1.9 nas.lan nas\n", "hosts: a.test"},
      {"address=/a.test/b.test/::\nlocal=/lan/\naddress=/#/0.0.0.0\n"
       "server=/ok.a.test/#\nserver=192.0.2.53\naddress=/.zip/\n",
       "dnsmasq: *.zip @@ok.a.test a.test b.test"},
      {"local-zone: a.test refuse\nlocal-zone: \"b.test\" inform\n"
       "local-zone: \"10.in-addr.arpa.\" static\nforward-zone:\n"
       "name: \"c.test\"\nforward-addr: 192.0.2.53\n"
       "local-data: 'd.test TXT \"x\"'\n",
       "unbound: a.test"},
      {"/*\nzone \"a.test\" { type master; };\n*/\n"
       "zone \"b.test\" IN {type master;};\nzone \".\" { type hint; };\n",
       "bind: b.test"},
      {"rpz.test. 60 IN SOA a.test. b.test. 1 2 3 4 5\n"
       "c.test.rpz.test. 60 IN CNAME rpz-drop.\n$ORIGIN test.rpz.test.\n"
       "d A 0.0.0.0\n$ORIGIN rpz.test.\ne.test CNAME garden.test.\n"
       "f.test CNAME f.test.\nns.test.rpz-nsdname CNAME .\n",
       "rpz: @@=f.test c.test d.test e.test"},
  });
}

TEST(Tables, FindTheEntriesColumn) {
  ExpectAll({
      {"Export;https://feed.test/;\n;;\nID;Url;X\n1;a.test;\n", "csv: a.test"},
      {"sep=;\n;id;domain\n;1;a.test\n", "csv: a.test"},
      {"Domain report,\nid,adresse\n1,a.test\n2,b.test\n",
       "csv: a.test b.test"},
      {"rank\tHost Name\n1\ta.test\n", "csv: a.test"},
      {"url,domain,ip\nhttp://x.a.test/1,a.test,192.0.2.1\n",
       "csv: x.a.test/1"},
      {"domain,phishing_url\na.test,http://a.test/1\n", "csv: a.test/1"},
      {"url,final_url\nhttp://a.test/1,http://b.test/\n", "csv: a.test/1"},
      {"domain,link\na.test,http://feed.test/1\n", "csv: a.test"},
      {"seen,dst_ip,port\n2027-01-02,192.0.2.1,443\n", "csv: 192.0.2.1"},
      {"a.test,192.0.2.1,2027-01-02\nb.test,192.0.2.2,\n",
       "csv: a.test b.test"},
      {"192.0.2.1\t5\n192.0.2.2\t3\n", "csv: 192.0.2.1 192.0.2.2"},
      {"192.0.2.1 scanner\n192.0.2.2 botnet c2\n", "csv: 192.0.2.1 192.0.2.2"},
      {"#N/A,a.test\n#2,b.test\n3,c.test\n", "csv: a.test c.test"},
      {"Weekly report;\na.test;1\nb.test;2\n", "csv: a.test b.test"},
      {Repeat("a.test,https://feed.test/a\n", 8), "csv: a.test"},
      {"a.test,,\nb.test,,\n", "plain: a.test b.test"},
      {"http://a.test/1,url,https://t.test/1\nb.test,domain,https://t.test/2\n",
       "csv: a.test/1 b.test"},
      {"ioc,type\na.test,Domain\nb.zip,attachment\nc.test,C2\n",
       "csv: a.test c.test"},
      {"url,oops\ndomain,a.test\nmd5,b.zip\n", "csv: a.test"},
      {"type,value,info\n" + Repeat("md5,00,http://feed.test/\n", 300) +
           "hostname,a.test,\npdb,b.zip,\n",
       "csv: a.test"},
      {"url,type\na.test,phishing\nb.test,benign\n", "csv: a.test"},
      {"url,type\na.test,phishing\nb.test,Benign\n",
       "csv: @@a.test @@b.test",
       {.allow = true}},
      {Repeat("http://a.test/1,phishing\n", 8), "csv: a.test/1"},
      {"url\nhttp://a.test/1,2\n", "plain: a.test/1,2"},
      {"a.test,b.test\n", "csv: b.test", {.column = "2"}},
      {"From,To\na.test,b.test\n", "csv: b.test", {.column = "to"}},
      {"http://a.test/1,x\n", "csv: a.test/1", {.format = "csv"}},
      {"a.test\n", "plain: a.test", {.column = "url"}},
      {"1,a.test\n",
       "csv: a.test",
       {.column = "x", .column_is_fallback = true}},
  });
}

TEST(Tables, SurviveBadQuoting) {
  ExpectAll({
      {"id,url\n1,\"a.test/1\n2,b.test\n3,\"c.test\"\n",
       "csv: a.test/1 b.test c.test"},
      {"id,url\n1,\"a.test/\"\"x\"\"\"\n2,\"b.test/\"y\"z\"\n3,c.test/1,2\n",
       "csv: a.test/\"x\" b.test/\"y\"z c.test/1,2"},
      // A cell that holds what looks like a row lists nothing.
      {"note,url\n\"x\n1,ok.test\ny\",a.test\n,b.test\n", "csv: a.test b.test"},
      {"\"x\ny\",a.test\nz,b.test\n", "csv: a.test b.test"},
      {"url,n\n\"http://a.test/1\n2\",1\n", "csv: a.test/12"},
      {"n,url\n" + Repeat("\"x\r\n1,ok.test\r\n\",a.test\r\n", 20000),
       "csv: a.test"},
  });
}

TEST(Json, FindsRecordsAndListsAtAnyDepth) {
  ExpectAll({
      {R"(["a.test", "oops", 7, "hxxp://b[.]test/1"])",
       "json: a.test b.test/1"},
      {R"({"whitelist": ["a.test"], "blacklist": ["b.test"], "x": ["c.test"],
           "references": ["https://d.test"], "meta": {"url": "e.test"}})",
       "json: b.test"},
      {R"({"1": [{"url": "a.test/1", "urlhaus_link": "https://f.test"}],
           "2": [{"ioc_value": "192.0.2.1:80", "ioc_type": "ip:port"}]})",
       "json: 192.0.2.1 a.test/1"},
      {R"({"Event": {"Attribute": [
             {"type": "domain", "value": "a.test", "to_ids": true},
             {"type": "domain", "value": "b.test", "to_ids": false},
             {"type": "link", "value": "https://c.test"}],
           "Galaxy": [{"type": "tool", "value": "cmd.zip"}]}})",
       "misp: a.test"},
      {R"([{"url": "https://feed.test/1", "iocs": [{"indicator": "a.test"}]}])",
       "json: a.test"},
      {"{\"cidr\":\"192.0.2.0/24\"}\n{\"cidr\":\n{\"type\":\"metadata\","
       "\"terms\":\"https://feed.test\"}\n{\"cidr\":\"198.51.100.0/24\"}\n",
       "jsonl: 192.0.2.0/24 198.51.100.0/24"},
      {"{\"url\":\"a.test\"}\n" + Repeat("{\"a\":", 100) +
           "\n{\"url\":\"b.test\"}",
       "jsonl: a.test b.test"},
      {"# Daily\n[\"a.test\"]\n[\"b.test\"]", "json: a.test b.test"},
      {R"([{"url": "a.test", "ziel": "b.test"}])",
       "json: b.test",
       {.column = "ziel"}},
  });
}

TEST(Refusals, NameTheCause) {
  const std::string choose = "; choose with --column";
  const std::vector<Case> cases = {
      {"", "holds no rule"},
      {"# Nothing today\n", "holds no rule"},
      {"id,url\n", "holds no rule"},

      {"404: Not Found", "holds no rule (line 1: not a name, URL or address)"},
      {R"({"error": "rate limit", "url": "https://feed.test"})",
       "is a server's message, not a feed (error: rate limit)"},
      {R"({"url": "https://feed.test", "entries": []})", "holds no rule"},
      {"@@||a.test^",
       "holds no rule that blocks, only exceptions; give it with --allow"},
      {"\n<!DOCTYPE html>\na.test\n",
       "is a web page (HTML or XML), not a feed"},
      {"HTTP/1.1 503 Busy\n\n<html>\na.test\n",
       "is a web page (HTML or XML), not a feed"},
      {Utf16("bad.example\n", false).substr(2),
       "is not text; if it is UTF-16 with no byte-order mark, give --encoding "
       "UTF-16LE"},
      {"[\"a.test\",\n\"b.te", "line 2: malformed or truncated JSON"},
      {Repeat("[", 100000), "line 1: over the limit of 64 levels of JSON"},
      {"[\"" + std::string(3 << 20, 'z') + "\"]",
       "holds no rule (line 1: not a name, URL or address)"},
      {"from,to\na.test,b.test\n",
       "ambiguous table: the entries could be in column 1 (from) or column 2 "
       "(to)" +
           choose},
      {"domain,url\na.test,https://feed.test/1\n",
       "ambiguous table: the entries could be in column 1 (domain) or column 2 "
       "(url)" +
           choose},
      {"sha256,report_link\n00,https://feed.test/1\n",
       "the only links look like references: column 2 (report_link)" + choose},
      {"http://a.test/1,2\nhttp://b.test/3,4\n",
       "ambiguous: each line could be one URL or a row of a table; choose with "
       "--format plain or --column 1"},
      {"id,url\n1,a.test\n",
       "has no column named host; it has id, url",
       {.column = "host"}},
      {"1,a.test\n",
       "has no column 3; its columns are 1 to 2",
       {.column = "3"}},
  };
  for (const auto& [feed, message, options] : cases) {
    EXPECT_EQ(Summary(feed, options), "memory: " + message)
        << feed.substr(0, 80);
  }
}

}  // namespace
}  // namespace urlsieve::testing
