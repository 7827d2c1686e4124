// The extractor finds the same however its input is cut, loses no URL at the
// edge of a window, and sees a URL that follows any bytes at all.
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "extract/extract.h"
#include "require.h"
#include "url/unwrap.h"

namespace urlsieve::testing {
namespace {

void CheckChunking(std::string_view bytes, size_t step, size_t chunk_size) {
  const Extracted whole = Extract(bytes, {}, step);
  const std::vector<size_t> chunks(bytes.size() / chunk_size, chunk_size);
  Require(Extract(bytes, chunks, step) == whole);
  Require(whole.readings.empty() || whole.readings[0].first);
  for (const Found& found : whole.readings) {
    Require(!found.url.empty() && found.offset < bytes.size());
    if (found.encoding == "plain") {
      Require(bytes.substr(found.offset).starts_with(found.url));
    }
  }
}

// A window's look behind covers a short input, so windows change nothing.
void CheckWindows(std::string_view bytes, size_t step) {
  std::string padded(bytes.substr(0, 500));
  padded.append(1000, '\0');
  const auto urls = [&](size_t window_step) {
    std::vector<std::string> all;
    for (const Found& found : Extract(padded, {}, window_step).readings) {
      all.push_back(found.url);
    }
    std::ranges::sort(all);
    return all;
  };
  Require(urls(step) == urls(padded.size() + 1));
}

void CheckPlanted(std::string_view bytes, size_t step) {
  const std::string url = "http://planted.example/x";
  const std::string before = std::string(bytes) + '\1';
  const Extracted all = Extract(before + url + '\1' + before, {}, step);
  Require(std::ranges::any_of(all.readings, [&](const Found& found) {
    return found.url == url && found.offset == before.size();
  }));
}

// A layer's links are no longer than a few times the layer.
void CheckUnwrapping(std::string_view tail) {
  for (const char* host : {"google.com", "urldefense.com"}) {
    std::vector<std::string> targets;
    url::Unwrap(host, tail.substr(0, tail.find('?')), tail, targets);
    size_t bytes = 0;
    for (const std::string& target : targets) bytes += target.size();
    Require(bytes <= 8 * tail.size());
  }
}

}  // namespace
}  // namespace urlsieve::testing

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 2) return 0;
  const size_t step = 64 + 4 * data[0];
  const size_t chunk_size = 1 + data[1];
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 2,
                               size - 2);
  urlsieve::testing::CheckChunking(bytes, step, chunk_size);
  urlsieve::testing::CheckWindows(bytes, step);
  urlsieve::testing::CheckPlanted(bytes, step);
  urlsieve::testing::CheckUnwrapping(bytes);
  return 0;
}
