#include "urlsieve/c_api.h"

#include <gmock/gmock.h>

#include <array>
#include <cstring>
#include <future>
#include <memory>
#include <span>

#include "base/replace_file.h"
#include "remote/mock_server.h"
#include "support/databases.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/status.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

// Frees the error.
std::pair<urlsieve_code, std::string> Take(urlsieve_error* error) {
  const std::unique_ptr<urlsieve_error, void (*)(urlsieve_error*)> owner(
      error, urlsieve_error_free);
  return {urlsieve_error_code(error), urlsieve_error_message(error)};
}

#define EXPECT_WORKS(call) EXPECT_THAT(Take(call), Pair(URLSIEVE_OK, ""))
#define EXPECT_FAILS(call, code, text) \
  EXPECT_THAT(Take(call), Pair(code, HasSubstr(text)))

std::string Show(const urlsieve_result* result) {
  std::string text = urlsieve_verdict_name(result->verdict);
  if (*result->rule != '\0') text.append(" ").append(result->rule);
  for (const char* feed : std::span(result->feeds, result->feed_count)) {
    text.append(" ").append(feed);
  }
  if (*result->cause != '\0') text.append(": ").append(result->cause);
  return text;
}

class CApiTest : public ::testing::Test {
 protected:
  CApiTest() {
    EXPECT_WORKS(urlsieve_screener_open(path_.c_str(), nullptr, &screener_));
    EXPECT_WORKS(urlsieve_results_new(&results_));
    EXPECT_WORKS(urlsieve_compiler_new(nullptr, &compiler_));
  }
  ~CApiTest() override {
    urlsieve_scanner_free(scanner_);
    urlsieve_screener_free(screener_);
    urlsieve_screener_free(other_);
    urlsieve_results_free(results_);
    urlsieve_compiler_free(compiler_);
    urlsieve_database_free(database_);
  }

  std::string Check(std::string_view url,
                    urlsieve_screener* screener = nullptr) {
    const urlsieve_verdict verdict = urlsieve_check(
        screener ? screener : screener_, url.data(), url.size(), results_);
    EXPECT_EQ(verdict, urlsieve_results_get(results_, 0)->verdict);
    return Show(urlsieve_results_get(results_, 0));
  }

  TempDir dir_;
  std::string path_ =
      dir_.Write("db", DatabaseBytes({"bad.example"}, {"fine.bad.example"}));
  urlsieve_screener* screener_ = nullptr;
  urlsieve_screener* other_ = nullptr;
  urlsieve_results* results_ = nullptr;
  urlsieve_compiler* compiler_ = nullptr;
  urlsieve_database* database_ = nullptr;
  urlsieve_scanner* scanner_ = nullptr;
};

TEST_F(CApiTest, GivesListingsAndTakesRoles) {
  const std::string_view table =
      "url,threat,first_seen\nbad.test,worm,1970-01-02\n";
  urlsieve_feed_options watch{};
  watch.log = true;
  watch.name = "watch";
  EXPECT_WORKS(urlsieve_compiler_add_text(compiler_, table.data(), table.size(),
                                          &watch));
  const std::string_view hosts = "0.0.0.0 bit.ly\n";
  EXPECT_WORKS(urlsieve_compiler_add_text(compiler_, hosts.data(), hosts.size(),
                                          nullptr));
  EXPECT_WORKS(urlsieve_compiler_build(compiler_, &database_));
  EXPECT_STREQ(urlsieve_compiler_report(compiler_)->remarks[0].kind,
               "held back");
  EXPECT_WORKS(urlsieve_screener_set_overrides(screener_, database_));

  EXPECT_EQ(Check("bad.test"), "flagged bad.test watch");
  const urlsieve_result* result = urlsieve_results_get(results_, 0);
  ASSERT_EQ(result->listing_count, 1);
  using ::testing::StrEq;
  EXPECT_THAT(
      result->listings[0],
      ::testing::FieldsAre(StrEq("bad.test"), StrEq("watch"), StrEq("log"),
                           StrEq("worm"), StrEq(""), 86400, 0, true, Each(0)));
  EXPECT_EQ(Check("bit.ly"), "allowed bit.ly memory");
  EXPECT_STREQ(urlsieve_results_get(results_, 0)->reason,
               "held back: a major site");
}

TEST_F(CApiTest, ChecksSinglyAndInBatchesAndCountsAsCppDoes) {
  const std::vector<std::pair<std::string_view, std::string>> cases = {
      {"http://www.bad.example/x", "blocked bad.example block"},
      {std::string_view("ok.example.bad.example", 10), "clean"},
      {"ok.example:443", "clean"},
      {"fine.bad.example", "allowed fine.bad.example allow"},
      {{}, "invalid: no host"}};
  const Screener model = Must(Screener::Open(path_));
  std::vector<urlsieve_text> urls;
  std::vector<std::string_view> views;
  for (const auto& [url, answer] : cases) {
    EXPECT_EQ(Check(url), answer);
    urls.push_back({url.data(), url.size()});
    views.push_back(url);
    model.Check(url);
  }
  std::vector<urlsieve_verdict> verdicts(urls.size());
  for (urlsieve_results* results : {results_, decltype(results_)()}) {
    std::vector<Result> modelled(views.size());
    model.CheckBatch(views, modelled);
    std::ranges::fill(verdicts, URLSIEVE_MAYBE);
    urlsieve_check_batch(screener_, urls.data(), urls.size(), verdicts.data(),
                         results);
    EXPECT_THAT(verdicts,
                ElementsAre(URLSIEVE_BLOCKED, URLSIEVE_CLEAN, URLSIEVE_CLEAN,
                            URLSIEVE_ALLOWED, URLSIEVE_INVALID));
  }

  urlsieve_counters counters;
  EXPECT_WORKS(urlsieve_screener_counters(screener_, &counters));
  const Counters modelled = model.counters();
  EXPECT_EQ(std::memcmp(&counters, &modelled, sizeof modelled), 0);

  urlsieve_screener_free(std::exchange(screener_, nullptr));
  std::vector<const urlsieve_result*> all(cases.size());
  for (size_t i = 0; i < cases.size(); ++i)
    all[i] = urlsieve_results_get(results_, i);
  for (size_t i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(Show(all[i]), cases[i].second);
  }
  EXPECT_EQ(urlsieve_results_get(results_, cases.size())->verdict,
            URLSIEVE_MAYBE);
}

TEST_F(CApiTest, MisuseIsNeverClean) {
  EXPECT_EQ(Check("ok.example"), "clean");
  EXPECT_EQ(urlsieve_check(nullptr, "ok.example", 10, results_),
            URLSIEVE_MAYBE);
  EXPECT_EQ(urlsieve_results_get(results_, 0)->verdict, URLSIEVE_MAYBE);
  EXPECT_EQ(urlsieve_check(screener_, nullptr, 1, nullptr), URLSIEVE_MAYBE);
  std::array<urlsieve_verdict, 2> verdicts{};
  urlsieve_check_batch(screener_, nullptr, 2, verdicts.data(), results_);
  EXPECT_THAT(verdicts, Each(URLSIEVE_MAYBE));
  for (urlsieve_error* error :
       {urlsieve_screener_open(nullptr, nullptr, &other_),
        urlsieve_screener_open("db", nullptr, nullptr),
        urlsieve_screener_set_database(screener_, nullptr),
        urlsieve_screener_reload(nullptr, nullptr),
        urlsieve_scanner_new(screener_, false, nullptr, nullptr, &scanner_),
        urlsieve_compiler_add_text(compiler_, nullptr, 1, nullptr)}) {
    EXPECT_FAILS(error, URLSIEVE_BAD_INPUT, "NULL");
  }
}

TEST_F(CApiTest, ErrorsHaveACodeAndNameTheCause) {
  const auto open = [&](const std::string& path) {
    other_ = screener_;  // An error must clear it.
    return urlsieve_screener_open(path.c_str(), nullptr, &other_);
  };
  EXPECT_FAILS(open(dir_.Path("gone")), URLSIEVE_NOT_FOUND,
               "gone: No such file");
  EXPECT_FAILS(open(dir_.Write("cut", ReadFile(path_).substr(0, 200))),
               URLSIEVE_DAMAGED, "cut: ");
  EXPECT_FAILS(open(dir_.Write("text", "bad.example\n")), URLSIEVE_BAD_INPUT,
               "text: ");
  EXPECT_EQ(other_, nullptr);
}

TEST_F(CApiTest, ReloadsAndKeepsOverrides) {
  urlsieve_feed_options allow{};
  allow.allow = true;
  allow.name = "desk";
  EXPECT_WORKS(urlsieve_compiler_add_rule(compiler_, "new.example/ok", &allow));
  EXPECT_FAILS(urlsieve_compiler_add_rule(compiler_, "word", nullptr),
               URLSIEVE_BAD_INPUT, "word");
  EXPECT_WORKS(urlsieve_compiler_build(compiler_, &database_));
  EXPECT_WORKS(urlsieve_screener_set_overrides(screener_, database_));
  urlsieve_database_free(std::exchange(database_, nullptr));
  EXPECT_WORKS(urlsieve_database_open(path_.c_str(), &database_));

  bool changed = true;
  EXPECT_WORKS(urlsieve_screener_reload(screener_, &changed));
  EXPECT_FALSE(changed);
  EXPECT_OK(ReplaceFile(path_, DatabaseBytes({"new.example"})));
  EXPECT_WORKS(urlsieve_screener_reload(screener_, &changed));
  EXPECT_TRUE(changed);
  EXPECT_EQ(Check("new.example/ok"), "allowed new.example/ok desk");
  EXPECT_WORKS(urlsieve_screener_set_overrides(screener_, nullptr));
  EXPECT_EQ(Check("new.example/ok"), "blocked new.example block");

  EXPECT_WORKS(urlsieve_screener_set_database(screener_, database_));
  EXPECT_EQ(Check("new.example/ok"), "clean");
  urlsieve_screener_options options{};
  options.filter_only = true;
  EXPECT_WORKS(urlsieve_screener_new(database_, &options, &other_));
  EXPECT_THAT(Check("bad.example", other_), HasSubstr("maybe: "));
  EXPECT_FAILS(urlsieve_screener_reload(other_, nullptr), URLSIEVE_REFUSED,
               "no file");
}

TEST_F(CApiTest, ReloadsOnAThreadAndTellsOfErrors) {
  struct Told {
    std::once_flag once;
    std::promise<std::string> message;
  } told;
  urlsieve_screener_options options{};
  options.reload_interval_ms = 1;
  options.context = &told;
  options.on_reload_error = [](const urlsieve_error* error, void* context) {
    auto& [once, message] = *static_cast<Told*>(context);
    std::call_once(once, [&, &to = message] {
      to.set_value(urlsieve_error_message(error));
    });
  };
  ASSERT_EQ(urlsieve_screener_open(path_.c_str(), &options, &other_), nullptr);
  ASSERT_OK(ReplaceFile(path_, "junk"));
  EXPECT_THAT(told.message.get_future().get(), HasSubstr(path_));
  EXPECT_EQ(Check("bad.example", other_), "blocked bad.example block");
  urlsieve_screener_free(std::exchange(other_, nullptr));
}

TEST_F(CApiTest, OpensARemoteDatabase) {
  MockServer server(ReadFile(path_));
  const char* const header = "X-Key: 7";
  urlsieve_remote_options remote{};
  remote.headers = &header;
  remote.header_count = 1;
  remote.max_download_bytes = 1;
  const auto open = [&] {
    return urlsieve_screener_open_remote(server.url().c_str(), &remote, nullptr,
                                         &other_);
  };
  EXPECT_FAILS(open(), URLSIEVE_EXHAUSTED, server.url());
  remote.max_download_bytes = 0;
  ASSERT_EQ(open(), nullptr);
  EXPECT_EQ(Check("bad.example", other_), "blocked bad.example block");
  EXPECT_THAT(server.TakeRequests().back().text, HasSubstr(header));
}

TEST_F(CApiTest, CompilesFeedsAndReports) {
  const std::string list = dir_.Write("list", "a.example\nb.example\nword\n");
  const char* const path = list.c_str();
  const std::string table = "first,second\nc.example,a.example\n";
  urlsieve_feed_options second{};
  second.name = "table";
  second.column = "second";
  EXPECT_WORKS(urlsieve_compiler_add_files(compiler_, &path, 1, nullptr));
  EXPECT_WORKS(urlsieve_compiler_add_text(compiler_, table.data(), table.size(),
                                          &second));
  EXPECT_EQ(urlsieve_compiler_report(compiler_), nullptr);
  const std::string output = dir_.Path("new");
  EXPECT_WORKS(urlsieve_compiler_write(compiler_, output.c_str()));
  EXPECT_FAILS(urlsieve_compiler_build(compiler_, &database_), URLSIEVE_REFUSED,
               "ended");

  const urlsieve_report& report = *urlsieve_compiler_report(compiler_);
  EXPECT_THAT((std::array{report.block_rules, report.read, report.merged}),
              ElementsAre(2, 3, 1));
  ASSERT_EQ(report.remark_count, 1);
  EXPECT_STREQ(report.remarks->kind, "skipped");
  EXPECT_EQ(report.remarks->source, list);
  EXPECT_EQ(report.remarks->first_line, 3);
  EXPECT_WORKS(urlsieve_screener_open(output.c_str(), nullptr, &other_));
  EXPECT_EQ(Check("a.example", other_), "blocked a.example list table");
}

TEST_F(CApiTest, AGuardRefusesUnlessLifted) {
  urlsieve_feed_options stays{};
  stays.name = "block";
  EXPECT_WORKS(urlsieve_compiler_add_rule(compiler_, "a.example", &stays));
  EXPECT_FAILS(urlsieve_compiler_write(compiler_, path_.c_str()),
               URLSIEVE_REFUSED, "allow: dropped");
  urlsieve_compiler_free(compiler_);
  urlsieve_compiler_options options{};
  options.accept_dropped = true;
  EXPECT_WORKS(urlsieve_compiler_new(&options, &compiler_));
  EXPECT_WORKS(urlsieve_compiler_add_rule(compiler_, "a.example", &stays));
  EXPECT_WORKS(urlsieve_compiler_write(compiler_, path_.c_str()));
}

TEST_F(CApiTest, GivesItsVersionAndCanonicalUrls) {
  EXPECT_EQ(Shell(dir_, "urlsieve --version").out,
            std::string("urlsieve ") + urlsieve_version() + "\n");
  char* canonical = nullptr;
  EXPECT_WORKS(urlsieve_canonicalize("A.example/x/../y#z", 18, &canonical));
  EXPECT_STREQ(canonical, "http://a.example/y");
  urlsieve_string_free(canonical);
  EXPECT_FAILS(urlsieve_canonicalize("", 0, &canonical), URLSIEVE_BAD_INPUT,
               "no host");
}

TEST_F(CApiTest, MakesAndListsADatabaseWithNoCompiler) {
  urlsieve_listing listing{};
  listing.rule = "Bad.example";
  listing.action = "permit";
  EXPECT_FAILS(urlsieve_database_from_listings(&listing, 1, &database_),
               URLSIEVE_BAD_INPUT, "not an action");
  listing.action = "allow";
  EXPECT_WORKS(urlsieve_database_from_listings(&listing, 1, &database_));
  EXPECT_WORKS(urlsieve_screener_set_overrides(screener_, database_));
  EXPECT_EQ(Check("bad.example"), "allowed bad.example memory");
  std::string seen;
  const auto note = [](const urlsieve_listing* found, void* context) {
    static_cast<std::string*>(context)
        ->append(found->action)
        .append(" ")
        .append(found->rule);
  };
  EXPECT_WORKS(urlsieve_database_for_each_listing(database_, note, &seen));
  EXPECT_EQ(seen, "allow bad.example");

  urlsieve_screener_options options{};
  options.reload_interval_ms = 1000;
  EXPECT_FAILS(urlsieve_screener_new(database_, &options, &other_),
               URLSIEVE_REFUSED, "no file to reload");
}

TEST_F(CApiTest, TriesACheckAndTellsOfSources) {
  urlsieve_verdict verdict = URLSIEVE_CLEAN;
  EXPECT_FALSE(
      urlsieve_try_check(screener_, "bad.example", 11, &verdict, results_));
  EXPECT_EQ(verdict, URLSIEVE_MAYBE);
  EXPECT_TRUE(
      urlsieve_try_check(screener_, "ok.example", 10, &verdict, results_));
  EXPECT_EQ(verdict, URLSIEVE_CLEAN);
  std::string name;
  const auto note = [](const urlsieve_source_status* status, void* context) {
    *static_cast<std::string*>(context) = status->name;
  };
  EXPECT_WORKS(urlsieve_screener_for_each_source(screener_, note, &name));
  EXPECT_EQ(name, path_);
  EXPECT_TRUE(urlsieve_screener_is_ready(screener_));
}

// A program that was built with one version's header runs with a later library.
TEST_F(CApiTest, StructsKeepTheirSizesAndRefuseUnknownOptions) {
  EXPECT_THAT(
      (std::array{
          sizeof(urlsieve_listing), sizeof(urlsieve_screener_options),
          sizeof(urlsieve_remote_options), sizeof(urlsieve_source_status),
          sizeof(urlsieve_counters), sizeof(urlsieve_result),
          sizeof(urlsieve_finding), sizeof(urlsieve_scan_summary),
          sizeof(urlsieve_compiler_options), sizeof(urlsieve_feed_options),
          sizeof(urlsieve_remark), sizeof(urlsieve_report)}),
      ElementsAre(96, 96, 152, 128, 160, 96, 72, 56, 80, 128, 72, 128));
  urlsieve_screener_options options{};
  options.reserved[5] = 1;
  EXPECT_FAILS(urlsieve_screener_open(path_.c_str(), &options, &other_),
               URLSIEVE_BAD_INPUT, "needs a newer urlsieve");
}

TEST_F(CApiTest, ScansChunks) {
  std::vector<std::string> found;
  const auto note = [](const urlsieve_finding* finding, void* context) {
    static_cast<std::vector<std::string>*>(context)->push_back(
        std::string(finding->url.data, finding->url.size) + " " +
        std::to_string(finding->offset) + " " + finding->encoding + " " +
        Show(finding->result));
    return true;
  };
  EXPECT_WORKS(urlsieve_scanner_new(screener_, false, note, &found, &scanner_));
  for (const char c :
       std::string_view("See http://ok.example/ or http://bad.example/x")) {
    EXPECT_WORKS(urlsieve_scanner_feed(scanner_, &c, 1));
  }
  urlsieve_scan_summary summary;
  EXPECT_WORKS(urlsieve_scanner_finish(scanner_, &summary));
  EXPECT_THAT(
      found,
      ElementsAre("http://bad.example/x 26 plain blocked bad.example block"));
  EXPECT_EQ(summary.urls, 2);
  EXPECT_STREQ(summary.packed_format, "");
}

TEST_F(CApiTest, UnpacksAndNamesWhatItCannot) {
  using Lines = std::vector<std::string>;
  const auto note = [](const urlsieve_finding* finding, void* context) {
    static_cast<Lines*>(context)->push_back(
        std::string(finding->part.data, finding->part.size) + " " +
        Show(finding->result));
    return true;
  };
  urlsieve_unpack_options options = {};
  options.on_unread = [](urlsieve_text part, const urlsieve_error*,
                         void* context) {
    static_cast<Lines*>(context)->emplace_back(part.data, part.size);
  };
  const std::string zip = Shell(dir_, R"(
      printf 'http://bad.example/%999s' | tee a >b
      zip -q z a && zip -qP secret z b && cat z.zip)")
                              .out;
  Lines lines;
  urlsieve_unpacking_scanner* scanner = nullptr;
  EXPECT_WORKS(urlsieve_unpacking_scanner_new(screener_, &options, note, &lines,
                                              &scanner));
  urlsieve_scan_summary summary;
  EXPECT_THAT(Take(urlsieve_unpacking_scanner_scan(
                       scanner, zip.data(), zip.size(), nullptr, &summary))
                  .second,
              HasSubstr("encrypted"));
  EXPECT_THAT(lines, ElementsAre("a blocked bad.example block", "b"));
  EXPECT_EQ(summary.urls, 1);
  EXPECT_WORKS(
      urlsieve_unpacking_scanner_scan(scanner, "text", 4, "a.txt", nullptr));
  urlsieve_unpacking_scanner_free(scanner);
}

TEST_F(CApiTest, AnExceptionBecomesAnErrorForThatInput) {
  const auto fail = [](const urlsieve_finding*, void*) -> bool {
    throw std::bad_alloc();
  };
  EXPECT_WORKS(urlsieve_scanner_new(screener_, true, fail, nullptr, &scanner_));
  EXPECT_WORKS(urlsieve_scanner_feed(scanner_, "http://ok.example", 17));
  EXPECT_FAILS(urlsieve_scanner_finish(scanner_, nullptr), URLSIEVE_EXHAUSTED,
               "out of memory");
  EXPECT_WORKS(urlsieve_scanner_finish(scanner_, nullptr));
}

TEST_F(CApiTest, TheExamplesRun) {
  const Outcome outcome = Shell(dir_, R"(
      example_screen_cc db www.bad.example ok.example
      example_screen_c db www.bad.example ok.example
      example_overrides db bad.example/a bad.example/a/b
      example_screen_c gone)");
  EXPECT_EQ(outcome.out,
            "blocked\tbad.example\nclean\t\nblocked\tbad.example\nclean\t\n"
            "blocked\nallowed\n");
  EXPECT_EQ(outcome.err, "gone: No such file or directory\n");
  EXPECT_EQ(outcome.exit_code, 2);
}

}  // namespace
}  // namespace urlsieve::testing
