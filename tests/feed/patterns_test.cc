// Which entries are patterns, and what Adblock filters become.
#include <gmock/gmock.h>

#include "feed/entry.h"
#include "feed/transcript.h"

namespace urlsieve::testing {
namespace {

TEST(Patterns, PassThroughListsAndTables) {
  for (const std::string entry :
       {"pay-*.example", "a.example/*/x", "*/wp-content/*/office365",
        "*bank*.example", "http://a.example/kit/*", R"(/login\d+[.]php/)",
        "/a.*b/"}) {
    EXPECT_EQ(Transcribe(entry + "\n"), entry);
    EXPECT_EQ(Transcribe("id,url\n1," + entry + "\n"), entry);
  }
}

TEST(Patterns, AreNotMadeOfEmphasisOrComments) {
  for (const char* text : {"*a.example*", "**a.example**", "**a.example", "*",
                           "*Note*", "*/", "/****/", "/usr/bin/", "*a.b*:"}) {
    EXPECT_FALSE(feed::IsEntry(text)) << text;
  }
}

TEST(Adblock, FiltersBecomeWhatTheyMatch) {
  const std::pair<std::string, std::string> cases[] = {
      {"||a.test/get?id=", "*.a.test/get?id=*"},
      {"||a.test/kit", "*.a.test/kit*"},
      {"||a.test/kit/", "*.a.test/kit/"},
      {"||a.test/kit?", "*.a.test/kit?"},
      {"||a.test/kit^", "*.a.test/kit"},
      {"||a.test/kit|", "*.a.test/kit?"},
      {"||a.test/*/Pay.exe$all", "*.a.test/*/pay.exe*"},
      {"||a.test^*/x^", "*.a.test/*/x | *.a.test/x"},
      {"||a.test^*.js", "*.a.test/*.js*"},
      {"||a.test^*", "*.a.test"},
      {"||ad*.a.test^", "*.ad*.a.test"},
      {"||192.0.2.1/x", "=192.0.2.1/x*"},
      {"|https://a.test/x", "=a.test/x*"},
      {"/ad/*/x", "*/*/ad/*/x* | */ad/*/x*"},
      {"-ad.zip|", R"(/(?:\-ad\.zip$)/)"},
      {"||ads.", R"(/(?:^\w+://([^/?]*\.)?ads\.)/)"},
      {R"(/kit\d+$/)", R"(/(?:kit\d+$)/)"},
      {"/Kit/$match-case", "/(?-i)(?:Kit)/"},
      {"||a.test^$important", "*.a.test important"},
      {"@@||a.test^", "*.a.test wide"},
      {"*$document", "(a filter that no rule can say)"},
      {"|https://", "(a filter that no rule can say)"},
      {"||a.test/#!x", "(a filter that no rule can say)"},
  };
  for (const auto& [filter, said] : cases) {
    EXPECT_EQ(Transcribe("[Adblock Plus]\n" + filter), said) << filter;
  }
}

}  // namespace
}  // namespace urlsieve::testing
