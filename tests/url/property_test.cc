// Seeded properties of the front end, over URLs made of awkward pieces.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "support/url_parts.h"
#include "support/vector_targets.h"
#include "url/quick_check.h"
#include "url/url.h"
#include "urlsieve/url.h"

namespace urlsieve::url {
namespace {

std::string RandomUrl(std::mt19937& random) {
  static const std::vector<std::string> starts = {
      "",           "http://", "https://", "https://a.", "http://a.example",
      "a.example/", "hxxp://", "ws:"};
  static const std::vector<std::string> plain = {
      "a",   "example", "b-c_d", "0", "12",
      "0x1", ".",       ".",     "/", "abcdefghijklmnopqrstuvwxyz"};
  static const std::vector<std::string> awkward = {
      "..",     "//",     "\\",     "?",      "#",      "@",      ":",
      ":80",    "%",      "%2e",    "%2F",    "%25",    "41",     "A",
      " ",      "\t",     "[",      "]",      "[.]",    "::1",    "&",
      "\u00DF", "\u00AD", "\u3002", "\uFF05", "\uFF21", "\u0301", "xn--",
      "\u2100", "(",      ")",      "(..)"};
  std::string url = starts[random() % starts.size()];
  for (size_t pieces = random() % 14; pieces > 0; --pieces) {
    if (random() % 25 == 0) url += static_cast<char>(random());
    const auto& choices = random() % 4 == 0 ? awkward : plain;
    url += choices[random() % choices.size()];
  }
  return url;
}

TEST(UrlProperty, CanonicalizingTwiceChangesNothing) {
  std::mt19937 random(1);
  int valid = 0;
  for (int i = 0; i < 100'000; ++i) {
    const std::string url = RandomUrl(random);
    const absl::StatusOr<std::string> once = Canonicalize(url);
    if (!once.ok()) continue;
    ++valid;
    ASSERT_EQ(Canonicalize(*once).value_or("invalid"), *once) << url;
  }
  EXPECT_GT(valid, 50'000);
}

TEST(UrlProperty, VectorChecksAgreeWithTheFullPath) {
  testing::ForEachVectorTarget([] {
    std::mt19937 random(2);
    int accepted = 0;
    for (int i = 0; i < 40'000; ++i) {
      const std::string url = RandomUrl(random);
      accepted += FindQuickHost(url).found();
      ASSERT_EQ(testing::UrlParts(url, Url::Shortcuts::kOn),
                testing::UrlParts(url, Url::Shortcuts::kOff))
          << url;
    }
    EXPECT_GT(accepted, 5'000);
  });
}

TEST(UrlProperty, VectorChecksStayInsideTheirInput) {
  // One readable page between two that fault.
  const size_t size = getpagesize();
  char* const pages = static_cast<char*>(
      mmap(nullptr, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  char* const page = pages + size;
  ASSERT_EQ(mprotect(page, size, PROT_READ | PROT_WRITE), 0);
  const std::string longest = "http://a.example:81/" + std::string(180, 'b');
  testing::ForEachVectorTarget([&] {
    for (size_t length = 0; length <= longest.size(); ++length) {
      for (char* const start : {page, page + size - length}) {
        std::memcpy(start, longest.data(), length);
        const std::string_view url(start, length);
        EXPECT_EQ(FindQuickHost(url).found(), length >= 10 && length != 17);
        EXPECT_EQ(CanonicalPathLength(url), std::min<size_t>(length, 6));
        EXPECT_EQ(CanonicalQueryLength(url), length);
      }
    }
  });
  munmap(pages, 3 * size);
}

}  // namespace
}  // namespace urlsieve::url
