// Scanner against searches that find plain URLs only, on one thread.
#include <benchmark/benchmark.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "data.h"
#include "urlsieve/compiler.h"
#include "urlsieve/scanner.h"

#ifdef URLSIEVE_HAS_HYPERSCAN
#include <hs.h>
#endif

namespace urlsieve::bench {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMegabyte = 1'000'000;
constexpr char kUrlPattern[] = R"((?i)(?:https?://|www\.)[^\x00-\x20"<>]+)";

// This machine's own files, in a fixed shuffled order, a megabyte of each at
// most. They are used again if there are too few.
std::string Files(const std::vector<std::string>& folders, size_t size,
                  std::string_view extension = "") {
  std::vector<fs::path> paths;
  for (const std::string& folder : folders) {
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
             folder, fs::directory_options::skip_permission_denied, missing)) {
      if (!entry.is_symlink() && entry.is_regular_file() &&
          entry.path().native().ends_with(extension)) {
        paths.push_back(entry.path());
      }
    }
  }
  std::ranges::sort(paths);
  std::ranges::shuffle(paths, std::mt19937(1));
  std::string bytes;
  std::string head(kMegabyte, 0);
  for (const fs::path& path : paths) {
    if (bytes.size() >= size) break;
    std::ifstream file(path, std::ios::binary);
    bytes.append(head, 0, file.read(head.data(), kMegabyte).gcount());
  }
  while (!bytes.empty() && bytes.size() < size) bytes += bytes;
  return bytes.substr(0, size);
}

std::string Binaries(size_t size) { return Files({"/usr/bin"}, size); }
std::string Text(size_t size) {
  return Files({"/usr/include", "/usr/share/perl", "/usr/lib/python3"}, size);
}
std::string Html(size_t size) { return Files({"/usr/share"}, size, ".html"); }

std::string Repeat(size_t size, const std::function<std::string()>& piece) {
  std::string bytes;
  while (bytes.size() < size) bytes += piece();
  return bytes;
}

std::string RandomBytes(size_t size) {
  static std::mt19937 random(1);
  std::string bytes(size, 0);
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

std::string Lines(const std::string& text, size_t width, const char* end) {
  std::string lines;
  for (size_t at = 0; at < text.size(); at += width) {
    absl::StrAppend(&lines, text.substr(at, width), end);
  }
  return lines;
}

std::string Base64(const std::string& bytes) {
  return Lines(absl::Base64Escape(bytes), 76, "\r\n");
}

// One in a hundred is listed.
const std::string& NextUrl() {
  static size_t count = 0;
  const auto& urls = ++count % 100 == 0 ? ListedUrls() : BenignUrls();
  return urls[count % urls.size()];
}

std::string LogLine() {
  return absl::StrCat("1700000000.123    45 192.0.2.7 TCP_MISS/200 5120 GET ",
                      NextUrl(), " - HIER_DIRECT/198.51.100.9 text/html\n");
}

// A quoted-printable body with ten links, and an attachment.
std::string Mail() {
  std::string body;
  for (int link = 0; link < 10; ++link) {
    absl::StrAppend(
        &body, R"(<td style="padding:0;font-size:14px" width="600">)",
        "Our offer ends soon, so have a look at it.&nbsp;<a href=\"", NextUrl(),
        "\">Read more</a></td>");
  }
  return absl::StrCat(
      "Subject: Offer\r\n\r\n--part\r\n\r\n",
      Lines(absl::StrReplaceAll(body, {{"=", "=3D"}}), 75, "=\r\n"),
      "\r\n--part\r\n\r\n", Base64(RandomBytes(20'000)), "--part--\r\n");
}

std::string Utf16(const std::string& text) {
  std::string wide;
  for (const char byte : text) wide.append({byte, '\0'});
  return wide;
}

std::map<std::string, std::function<std::string()>> Inputs() {
  constexpr size_t kSize = 20 * kMegabyte;
  std::map<std::string, std::function<std::string()>> inputs = {
      {"mixed", [] { return Binaries(50 * kMegabyte) + Text(50 * kMegabyte); }},
      {"libraries", [] { return Files({"/usr/lib"}, kSize, ".a"); }},
      {"html", [] { return Html(kSize); }},
      {"mail", [] { return Repeat(kSize, Mail); }},
      {"log", [] { return Repeat(kSize, LogLine); }},
      {"random", [] { return RandomBytes(kSize); }},
      {"base64", [] { return Base64(RandomBytes(kSize)); }},
      {"utf16", [] { return Utf16(Text(kSize / 2)); }},
      {"small", [] { return Repeat(1000, LogLine); }},
  };
  // Time is linear if both sizes of each have the same rate.
  for (const char* unit : {"http://", "&#", "&#104;", "aHR0cDov", "www.a,"}) {
    for (const size_t megabytes : {8, 32}) {
      inputs[absl::StrCat("only ", unit, " ", megabytes, "MB")] = [=] {
        return Repeat(megabytes * kMegabyte, [=] { return unit; });
      };
    }
  }
  return inputs;
}

// Each returns how many URLs it found.
using Search = size_t (*)(std::string_view bytes);

Screener ListedUrlScreener() {
  Compiler compiler;
  for (const std::string& url : ListedUrls()) {
    compiler.AddRule(url).IgnoreError();
  }
  return Screener(std::move(compiler).Build().value().database);
}

size_t WithScanner(std::string_view bytes) {
  static const Screener screener = ListedUrlScreener();
  static Scanner scanner(screener, [](const Finding&) { return true; });
  return scanner.Finish(bytes).urls;
}

size_t WithRe2(std::string_view bytes) {
  static const RE2 pattern(kUrlPattern, RE2::Latin1);
  const re2::StringPiece text(bytes.data(), bytes.size());
  size_t count = 0;
  for (re2::StringPiece url(text.data(), 0);
       pattern.Match(text, url.end() - text.begin(), text.size(),
                     RE2::UNANCHORED, &url, 1);) {
    ++count;
  }
  return count;
}

#ifdef URLSIEVE_HAS_HYPERSCAN
// Hyperscan reports every end of a match, so this finds starts only.
size_t WithHyperscan(std::string_view bytes) {
  static hs_database_t* database = nullptr;
  static hs_scratch_t* scratch = nullptr;
  if (database == nullptr) {
    hs_compile_error_t* error = nullptr;
    if (hs_compile(R"(https?://|www\.)", HS_FLAG_CASELESS, HS_MODE_BLOCK,
                   nullptr, &database, &error) != HS_SUCCESS ||
        hs_alloc_scratch(database, &scratch) != HS_SUCCESS) {
      std::abort();
    }
  }
  size_t count = 0;
  const match_event_handler on_match = [](auto, auto, auto, auto, void* total) {
    ++*static_cast<size_t*>(total);
    return 0;
  };
  hs_scan(database, bytes.data(), bytes.size(), 0, scratch, on_match, &count);
  return count;
}
#endif

void Measure(benchmark::State& state, const std::string& input, Search search) {
  static std::string loaded;
  static std::string bytes;
  if (std::exchange(loaded, input) != input) bytes = Inputs().at(input)();
  if (bytes.empty()) return state.SkipWithError("no such files here");
  size_t urls = search("www.warm-up.example");
  for ([[maybe_unused]] auto iteration : state) urls = search(bytes);
  state.SetBytesProcessed(state.iterations() * bytes.size());
  state.counters["urls"] = urls;
}

}  // namespace
}  // namespace urlsieve::bench

int main(int argc, char** argv) {
  namespace bench = urlsieve::bench;
  const std::pair<std::string, bench::Search> searches[] = {
      {"urlsieve", bench::WithScanner},
      {"re2", bench::WithRe2},
#ifdef URLSIEVE_HAS_HYPERSCAN
      {"hyperscan", bench::WithHyperscan},
#endif
  };
  for (const auto& [input, make] : bench::Inputs()) {
    for (const auto& [name, search] : searches) {
      if (input.starts_with("only") && name != "urlsieve") continue;
      benchmark::RegisterBenchmark(
          absl::StrCat("scan/", input, "/", name).c_str(), bench::Measure,
          input, search);
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
