#include "unpack/fixture.h"

namespace urlsieve::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

std::string Document(const std::string& name) {
  return ReadFile(SourcePath("corpus/documents/" + name));
}

std::string Pdf(const std::string& objects, const std::string& trailer = "") {
  return "%PDF-1.4\n1 0 obj\n<</Type/Catalog>>\nendobj\n" + objects +
         "\ntrailer\n<</Root 1 0 R" + trailer + ">>\n%%EOF\n";
}

std::string Stream(const std::string& keys, const std::string& data) {
  return Concat("2 0 obj\n<<", keys, "/Length ", data.size(), ">>\nstream\n",
                data, "\nendstream\nendobj");
}

TEST_F(Unpack, FindsTheLinkInRealDocuments) {
  for (const std::string name :
       {"link.docx", "link.xlsx", "link.odt", "link.pdf"}) {
    screener_ = Screener(MakeDatabase({"other.example"}));
    const std::string zip =
        Make(Concat("cat > ", name, "; zip -q - ", name), Document(name));
    const std::string forwarded =
        Mail("Content-Type: message/rfc822", MailWith("a.zip", zip));
    EXPECT_THAT(Scan(forwarded), IsEmpty()) << name;

    screener_ = Screener(MakeDatabase({"bad.example/login?a=1&b=2"}));
    const std::string found = "blocked https://bad.example/login?a=1&b=2";
    EXPECT_THAT(Scan(Document(name)), ElementsAre(StartsWith(found))) << name;
    EXPECT_THAT(
        Scan(forwarded),
        ElementsAre(StartsWith(Concat(found, " in part 1 > a.zip > ", name))));
  }
}

TEST_F(Unpack, NamesAnEncryptedFileOfOlderOffice) {
  const auto scan = [&](const std::string& stream) {
    std::string file = FromHex("d0cf11e0a1b11ae1");
    file.resize(512 + 3 * 64);
    file += FromHex(stream);
    file.resize(2048);
    return Scan(file);
  };
  const std::string workbook =
      "09081000"
      "00060500" +
      std::string(24, '0');
  const std::pair<std::string, std::string> plain_and_encrypted[] = {
      {"eca5c100000009040000f012bf00", "eca5c100000009040000f013bf00"},
      {workbook + "e1000200b004", workbook + "2f0006000000"},
      {workbook + "86000000e1000200", workbook + "860000002f0006000000"},
      {"0000f60f20000000140000005fc091e3", "0000f60f2000000014000000dfc4d1f3"}};
  for (const auto& [plain, encrypted] : plain_and_encrypted) {
    EXPECT_THAT(scan(plain), IsEmpty()) << plain;
    EXPECT_THAT(scan(encrypted), ElementsAre("unread : it is encrypted"))
        << encrypted;
  }
}

TEST_F(Unpack, NamesTheCompressedStreamsOfOlderOffice) {
  const auto with_stream = [&](const std::string& name) {
    std::string file = FromHex("d0cf11e0a1b11ae1");
    file.resize(1024);
    for (const char c : name) file.append({c, '\0'});
    file.resize(2048);
    return Scan(file);
  };
  EXPECT_THAT(with_stream("WordDocument"), IsEmpty());
  EXPECT_THAT(with_stream("_VBA_PROJECT"), ElementsAre(HasSubstr("macros")));
  EXPECT_THAT(with_stream("__substg1.0_10090102"),
              ElementsAre(HasSubstr("RTF")));
}

TEST_F(Unpack, JoinsTheRunsOfADocumentsText) {
  EXPECT_THAT(
      Scan(
          R"(<w:document xmlns:w="http://schemas.openxmlformats.org/w"><w:p><w:instrText>HYPERLINK "http://ba)"
          R"(</w:instrText><w:instrText>d.example"</w:instrText></w:p></w:document>)"),
      ElementsAre("blocked http://bad.example"));
}

TEST_F(Unpack, ReadsAPdfHoweverItIsWritten) {
  folder_.Write("in.pdf", Document("link.pdf"));
  for (const std::string options :
       {"--object-streams=generate", "--linearize",
        "--object-streams=generate --encrypt '' owner 256 --"}) {
    const std::string pdf = Make("qpdf " + options + " in.pdf -");
    EXPECT_THAT(Scan(pdf), ElementsAre(StartsWith("blocked"))) << options;
    EXPECT_THAT(Scan(std::string(999, '\xAB') + pdf),
                ElementsAre(StartsWith("blocked")))
        << options;
  }
  EXPECT_THAT(Scan(Make("qpdf --encrypt user owner 256 -- in.pdf -")),
              ElementsAre("unread : it is encrypted"));
  const std::string whole = Make("qpdf --object-streams=generate in.pdf -");
  EXPECT_THAT(
      Scan(whole.substr(0, whole.size() - 200)),
      ElementsAre(StartsWith("blocked"), StartsWith("unread : damaged PDF")));

  EXPECT_THAT(Scan(Make("qpdf --empty --add-attachment note.txt -- -")),
              ElementsAre("blocked http://bad.example/x in note.txt"));
  for (const std::string& objects :
       {std::string("2 0 obj\n<</U#52I<6261642e 6578616d706c652f78>>>\nendobj"),
        std::string(
            "2 0 obj\n<</JS(go\\(\"http://ba\\\nd.example\"\\))>>\nendobj"),
        Stream("", "BT [(http://ba) -3 (d.example)] TJ ET"),
        Stream("/Filter/ASCIIHexDecode",
               absl::BytesToHexString("http://bad.example") + ">")}) {
    EXPECT_THAT(Scan(Pdf(objects)), ElementsAre(StartsWith("blocked")))
        << objects;
  }
  EXPECT_THAT(
      Scan(Pdf(Stream("/Filter/Secret", "x"))),
      ElementsAre(
          "unread object 2: damaged PDF: a stream has an unknown filter"));
}

TEST_F(Unpack, EndsOnAPdfThatLoopsOrExplodes) {
  EXPECT_THAT(
      Scan(Pdf("2 0 obj\n<</Length 2 0 R>>\nstream\nx\nendstream\nendobj")),
      Contains(HasSubstr("refers to itself")));
  const std::string bomb = Make(R"(python3 -c 'import sys, zlib
sys.stdout.buffer.write(zlib.compress(zlib.compress(bytes(9999999))))')");
  for (const std::string keys :
       {"", "/Type/ObjStm/N 1/First 4", "/Type/XRef/W[1 1 1]/Size 9"}) {
    EXPECT_THAT(Scan(Pdf(Stream(keys + "/Filter[/Fl/Fl]", bomb)),
                     {.limits = {.held_bytes = 999'999}}),
                Contains(HasSubstr("past the limit of size")))
        << keys;
  }
}

}  // namespace
}  // namespace urlsieve::testing
