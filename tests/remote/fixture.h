#ifndef URLSIEVE_TESTS_REMOTE_FIXTURE_H_
#define URLSIEVE_TESTS_REMOTE_FIXTURE_H_

#include <gmock/gmock.h>

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "remote/mock_server.h"
#include "support/databases.h"
#include "support/status.h"
#include "urlsieve/remote.h"

namespace urlsieve::testing {

// Lists PREFIX0.example to PREFIX1999.example, and "always.example". Its filter
// is so large that it passes nothing else that the tests ask about.
inline std::string Listing(const std::string& prefix) {
  Entries entries = Names(prefix, 2000);
  entries.emplace_back("always.example");
  return DatabaseBytes(entries, {}, 1 << 20);
}

inline std::vector<std::string> DescribeAll(const Screener& screener,
                                            const Entries& urls) {
  const std::vector<std::string_view> views(urls.begin(), urls.end());
  std::vector<Result> results(urls.size());
  screener.CheckBatch(views, results);
  std::vector<std::string> described;
  described.reserve(results.size());
  for (const Result& result : results) described.push_back(Describe(result));
  return described;
}

inline bool Blocks(const Screener& screener, const std::string& url) {
  return screener.Check(url).verdict == Verdict::kBlocked;
}

// A mock server that starts out with Listing("old").
class WithMock : public ::testing::Test {
 protected:
  Screener Open() const { return Must(OpenRemote(server_.url(), options_)); }

  // Faults use these on the server's threads, so they outlive it.
  const std::string old_ = Listing("old");
  const std::string new_ = Listing("new");
  std::atomic<int> seen_ = 0;

  MockServer server_{old_};
  // No test waits for the timeout or for a poll unless it shortens them.
  RemoteOptions options_ = [] {
    RemoteOptions options;
    options.timeout = options.poll_interval = std::chrono::hours(1);
    return options;
  }();
};

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_REMOTE_FIXTURE_H_
