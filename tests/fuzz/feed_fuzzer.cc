// Reads any bytes as a feed, in the format that the last byte picks.
#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "feed/reader.h"
#include "feed/yaml_tokens.h"
#include "io/unpacker.h"
#include "require.h"
#include "rule/parse.h"
#include "urlsieve/compiler.h"
#include "urlsieve/exporter.h"
#include "urlsieve/screener.h"

namespace urlsieve {
namespace {

using testing::Require;

class Chunks : public io::Source {
 public:
  Chunks(std::string_view bytes, size_t size) : rest_(bytes), size_(size) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    const size_t size = rest_.copy(out.data(), std::min(size_, out.size()));
    rest_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view rest_;
  size_t size_;
};

class Transcript : public feed::Sink {
 public:
  void AddVerbatim(std::string_view entry, const feed::Statement&) override {
    Skip({entry});
  }
  void Revoke(uint64_t) override { Skip({"revoked"}); }
  void StartSection() override { Skip({"section"}); }
  void Skip(const feed::Reason& what) override {
    text.append(std::to_string(line_number())).append(what.text);
  }

  std::string text;
};

std::string Transcribe(std::string_view bytes, const FeedOptions& options,
                       size_t chunk_size) {
  io::Unpacker unpacker(std::make_unique<Chunks>(bytes, chunk_size),
                        io::Unpacker::Limits::kFeed);
  Transcript transcript;
  const absl::StatusOr<io::Buffer*> text = unpacker.Next();
  if (!text.ok() || *text == nullptr ||
      !feed::ReadFeed(**text, options, transcript).ok()) {
    return "";
  }
  return transcript.text;
}

absl::StatusOr<Compiled> Compile(std::string_view text,
                                 const FeedOptions& options) {
  Compiler compiler({.filter = {.bits = 1024}, .accept_empty = true});
  compiler.AddText(text, options).IgnoreError();
  return std::move(compiler).Build();
}

std::set<std::string> BlockRules(const Database& database) {
  std::set<std::string> rules;
  Require(database
              .ForEachListing([&rules](const Listing& listing) {
                if (listing.action == RuleKind::kBlock &&
                    listing.details.expires == 0)
                  rules.emplace(listing.rule);
              })
              .ok());
  return rules;
}

void CheckExport(const Database& database, const std::string& format) {
  std::string text;
  Require(Export(database, format, [&text](std::string_view lines) {
            text += lines;
          }).ok());
  Require(std::ranges::all_of(text, [](char c) {
    return c == '\n' || c == '\t' || (c >= ' ' && c <= '~');
  }));
  if (format != "rules") return;
  const absl::StatusOr<Compiled> copy = Compile(text, {.trust = true});
  Require(copy.ok() && BlockRules(copy->database) == BlockRules(database));
}

void Fuzz(uint8_t choice, std::string_view bytes) {
  static const std::vector<std::string> kFormats = FeedFormats();
  FeedOptions options;
  if (choice >= 128) options.format = kFormats[choice % kFormats.size()];
  if (choice % 16 == 1) options.where = {choice < 64 ? "to_ids=*" : "date>1"};
  if (choice % 16 == 0) options.column = choice % 32 == 0 ? "2" : "url";

  const std::string in_pieces = Transcribe(bytes, options, 1 + choice % 7);
  const std::string at_once = Transcribe(bytes, options, bytes.size());
  // A tar header with a line end in it is seen only if it arrives whole.
  Require(in_pieces == at_once || bytes.contains("ustar"));

  if (const auto yaml = testing::YamlTokens(bytes)) {
    Require(testing::LibyamlTokens(bytes).value_or(*yaml) == *yaml);
  }

  const absl::StatusOr<Compiled> compiled = Compile(bytes, options);
  if (!compiled.ok()) return;
  const Screener screener(compiled->database);
  for (const std::string& rule : BlockRules(compiled->database)) {
    std::string scratch;
    const rule::Rule parsed =
        rule::Parse(rule, rule::IsOneLabel, scratch)->rule;
    if (parsed.is_pattern()) continue;
    const std::string url = parsed.is_range()
                                ? rule.substr(0, rule.find('/'))
                                : "http://" + std::string(parsed.text);
    const Verdict verdict = screener.Check(url).verdict;
    Require(verdict == Verdict::kBlocked || verdict == Verdict::kAllowed);
  }
  for (const std::string& format : ExportFormats()) {
    CheckExport(compiled->database, format);
  }
}

}  // namespace
}  // namespace urlsieve

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 0) {
    urlsieve::Fuzz(data[size - 1],
                   {reinterpret_cast<const char*>(data), size - 1});
  }
  return 0;
}
