#ifndef URLSIEVE_TESTS_FEED_CASES_H_
#define URLSIEVE_TESTS_FEED_CASES_H_

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "feed/summary.h"
#include "feed/transcript.h"

namespace urlsieve::testing {

struct Case {
  std::string feed;
  std::string expected;
  FeedOptions options = {};
};

// Each is expected to compile to a Summary().
inline void ExpectAll(const std::vector<Case>& cases) {
  for (const auto& [feed, expected, options] : cases) {
    EXPECT_EQ(Summary(feed, options), expected) << feed.substr(0, 500);
  }
}

// Each is expected to be read as Transcribe() writes it.
inline void ExpectRead(const std::vector<Case>& cases) {
  for (const auto& [feed, expected, options] : cases) {
    EXPECT_EQ(Transcribe(feed, options), expected) << feed.substr(0, 500);
  }
}

// Each is expected to be refused, with a message that holds the text.
inline void ExpectRefused(const std::vector<Case>& cases) {
  for (const auto& [feed, expected, options] : cases) {
    EXPECT_THAT(Summary(feed, options),
                ::testing::AllOf(::testing::StartsWith("memory: "),
                                 ::testing::HasSubstr(expected)))
        << feed.substr(0, 500);
  }
}

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_FEED_CASES_H_
