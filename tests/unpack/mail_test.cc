#include <nlohmann/json.hpp>

#include "unpack/fixture.h"

namespace urlsieve::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::StartsWith;

// A case's file holds one byte for each character.
std::string BytesOf(const std::string& utf8) {
  std::string bytes;
  for (size_t at = 0; at < utf8.size(); ++at) {
    const uint8_t byte = utf8[at];
    bytes +=
        static_cast<char>(byte < 0x80 ? byte : byte << 6 | (utf8[++at] & 63));
  }
  return bytes;
}

TEST_F(Unpack, GivesEachCaseItsVerdict) {
  for (const std::string& line :
       ReadLines(SourcePath("tests/unpack/links.jsonl"))) {
    const auto example = nlohmann::json::parse(line);
    folder_.Write("feed", std::string(example["feed"]));
    const bool is_url = example.contains("url");
    const Outcome outcome = Shell(
        folder_,
        is_url ? "urlsieve check --block feed" : "urlsieve scan --block feed",
        is_url ? std::string(example["url"]) : BytesOf(example["file"]));
    const int blocked = example["verdict"] == "blocked" ? 1 : 0;
    EXPECT_EQ(outcome.exit_code, blocked) << example["about"] << outcome.err;
    EXPECT_THAT(SplitLines(outcome.out), SizeIs(blocked)) << example["about"];
  }
}

TEST_F(Unpack, ReportsEachLinkOnceWhereverItIsInAMail) {
  EXPECT_THAT(
      ScanAll(Mail(
          "List-Unsubscribe: <http://a.test/>\r\nContent-Type: "
          "multipart/mixed; boundary=b",
          "http://b.test/\n--b\n\nhttp://c.test/\n--bb\n--b \n"
          "Content-Type: text/html; charset=latin1\nContent-Transfer-Encoding: "
          "Quoted-Printable\n\n"
          "<a href=3D'http://d.te=\nst/=E4'>\n--b\n"
          "Content-Disposition: inline; "
          "filename*=utf-8''%C3%A4.txt\nContent-Transfer-Encoding: base64\n\n"
          "aHR0cDovL2UudGVzdC8gIA==\nhttp://f.test/\n--b\n"
          "Content-Type: message/rfc822\n\nSubject: "
          "=?utf-8?Q?see_http://g=2Etest/?=\n\n--b--\nhttp://h.test/")),
      ElementsAre(
          "clean http://a.test/", "clean http://b.test/ in preamble",
          "clean http://c.test/ in part 1", "clean http://d.test/ä in part 2",
          "clean http://e.test/ in ä.txt", "clean http://f.test/ in ä.txt",
          "clean http://g=2Etest/?= in part 4",
          "clean http://g.test/ in part 4 > subject",
          "clean http://h.test/ in epilogue"));
}

TEST_F(Unpack, ReadsMalformedMailAsMailProgramsDo) {
  const std::string link =
      "PGEgaHJlZj0iLy9iYWQuZXhhbXBsZSI+";  // <a href="//bad.example">
  const std::string html =
      "Content-Type: text/html\r\nContent-Transfer-Encoding: base64";
  for (const std::string& mail :
       {Mail(html, "P!GEgaHJl*Zj0iLy9iY WQuZXhhbXBsZSI+"),
        Mail(html, "eA==\r\n" + link),
        Mail(html, "PGEgaHJlZj0vL2JhZC5leGFtcGxlID4"),
        Mail(html, "<a href=//bad.example>"), Mail("no field\r\n" + html, link),
        Mail("Content-Transfer-Encoding: 7bit\r\n" + html, link),
        "\xEF\xBB\xBF\r\n" + Mail(html, link),
        Mail("Content-Type: multipart/mixed; boundary=none", "bad.example/x"),
        Mail("Content-Type: multipart/mixed; boundary=b",
             Concat("--b\r\n", html, "\r\n\r\n", link)),
        Mail("Content-Type: text/plain; charset=utf-16", "http://bad.example/"),
        Mail("Content-Type: text/plain; charset=unknown", "bad.example/x"),
        Mail("Content-Type: text/plain; format=flowed; DelSp=Yes",
             "> http://ba \r\n> d.example/\r\n"),
        Mail("Content-Type: text/plain; format=flowed; delsp=yes",
             "http://bad.example \r\nx"),
        Mail("Content-Transfer-Encoding: x-uuencode",
             "begin 644 a\n-8F%D+F5X86UP;&4O>```\n`\nend\n")}) {
    EXPECT_THAT(Scan(mail), ElementsAre(StartsWith("blocked"))) << mail;
  }
}

TEST_F(Unpack, AFoldedLineIsNotALinkOfItsOwn) {
  EXPECT_THAT(ScanAll("BEGIN:VCALENDAR\r\nDESCRIPTION:a\\nhttp://files.example/"
                      "u/1\r\n 2\\,3\\nb\r\n"),
              ElementsAre("clean http://files.example/u/12,3"));
}

TEST_F(Unpack, FindsBareNamesInTheTextOfAMailAlone) {
  const std::string text =
      "Go to bad.example/login. Or (Käse.example), or 192.0.2.1/x…";
  EXPECT_THAT(ScanAll(Mail("To: b", text)),
              ElementsAre("blocked bad.example/login in part 1",
                          "blocked Käse.example in part 1",
                          "clean 192.0.2.1/x in part 1"));
  EXPECT_THAT(ScanAll(text), IsEmpty());
  EXPECT_THAT(ScanAll(Mail("To: b",
                           "a@bad.example bad.example@a.test setup.py a.txt "
                           "1.2.3.4 /x/bad.example e.g.")),
              IsEmpty());
  EXPECT_THAT(
      ScanAll(Mail(
          "Content-Type: text/html",
          "<style>a.link{}</style><p class=a.top>bad.example/a&nbsp;b</p>")),
      ElementsAre("blocked bad.example/a in part 1"));
}

TEST_F(Unpack, ResolvesLinksAsABrowserDoes) {
  const std::pair<std::string, Lines> cases[] = {
      {"<a href=' //www.bad.example/x'>",
       {"blocked https://www.bad.example/x"}},
      {R"(<img/SRC = "\/bad&#46;exam&#10;ple">)",
       {R"(blocked https:\/bad.example)"}},
      {"<form action=bad.example/x>", {"blocked bad.example/x"}},
      {"<!-- <a title=\" --><a href=\"//bad.example\">",
       {"blocked https://bad.example"}},
      {"<meta http-equiv=refresh content=\"0; URL='//bad.example/x'\">",
       {"blocked https://bad.example/x"}},
      {"<meta content='1;http://www.ok.test/'>", {"clean http://www.ok.test/"}},
      {"<a href=../1><!--<base href=//a.test>--><base "
       "href='http://files.example/u/v/w?x/y'>",
       {"blocked http://files.example/u/v/../1", "clean https://a.test",
        "clean http://files.example/u/v/w?x/y"}},
      {"<base href=//files.example/a><a href=/u/1><a href=#x>",
       {"clean https://files.example/a", "blocked https://files.example/u/1"}},
      {"<a href=\"http://files.example/u/1,2\">",
       {"clean http://files.example/u/1,2"}},
      {"<a href=index.html><a href=mailto:a@bad.example><img "
       "src=a.zip><script>a.href=window.top</script>",
       {}},
  };
  for (const auto& [page, lines] : cases)
    EXPECT_EQ(ScanAll(page), lines) << page;
}

TEST_F(Unpack, ReadsAMailboxAMessageAtATime) {
  const std::string filler =
      "From a\n" +
      Mail("To: b", "From here on\n" + std::string(200'000, 'x') + "\n");
  EXPECT_THAT(Scan(filler + filler + "From b\n" +
                       MailWith("a.gz", Make("gzip < note.txt")),
                   {.limits = {.parts = 4}}),
              ElementsAre("blocked http://bad.example/x in message 3 > a.gz"));
}

TEST_F(Unpack, NamesEncryptedMail) {
  EXPECT_THAT(
      Scan(Mail("Content-Type: application/pkcs7-mime; name=smime.p7m", "0")),
      ElementsAre("unread smime.p7m: it is encrypted"));
  EXPECT_THAT(Scan(Mail("To: b", "-----BEGIN PGP MESSAGE-----\n")),
              ElementsAre("unread part 1: it is encrypted"));
}

TEST_F(Unpack, StopsWhenToldAndSurvivesAThrow) {
  int calls = 0;
  UnpackingScanner scanner(screener_, [&](const Finding&) {
    if (++calls == 2) throw std::runtime_error("thrown");
    return false;
  });
  const std::string mail =
      MailWith("a", Mail("To: b", "bad.example/1 http://bad.example/2")) +
      "bad.example/3";
  EXPECT_TRUE(scanner.Scan(mail).stopped);
  EXPECT_THAT(scanner.Scan(mail).unread, SizeIs(1));
  EXPECT_THAT(scanner.Scan(mail).unread, IsEmpty());
  EXPECT_EQ(calls, 3);
}

}  // namespace
}  // namespace urlsieve::testing
