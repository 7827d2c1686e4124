#ifndef URLSIEVE_COMPILE_RULE_SINK_H_
#define URLSIEVE_COMPILE_RULE_SINK_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "compile/public_suffixes.h"
#include "db/writer.h"
#include "feed/entry.h"
#include "urlsieve/compiler.h"

namespace urlsieve {

// What all feeds of one compilation add to.
struct Collection {
  // The writer's number for the feed of this name, which may be new.
  uint32_t FeedNumber(const std::string& name);

  CompilerOptions options;
  PublicSuffixes suffixes;
  db::Writer writer;
  absl::flat_hash_map<std::string, uint32_t> feed_numbers;
  uint64_t rules_read = 0;
};

// Turns one feed's entries into rules, and keeps its report.
class RuleSink : public feed::Sink {
 public:
  // `report` has the feed's name, and says whether it allows.
  RuleSink(Collection& collection, FeedReport& report);

  void AddVerbatim(std::string_view entry,
                   const feed::Statement& statement) override;
  void Skip(std::string_view reason) override;
  void StartSection() override;
  bool failed() const override { return !status_.ok(); }

  const absl::Status& status() const { return status_; }
  uint64_t exceptions() const { return exceptions_; }

 private:
  void SettleScope(db::ParsedEntry& parsed);
  void Note(std::vector<Remark>& remarks, std::string_view reason);

  Collection& collection_;
  FeedReport& report_;
  std::string feed_name_;
  std::optional<uint32_t> feed_;  // A feed exists from its first rule on.
  uint32_t sections_ = 1;
  uint64_t exceptions_ = 0;
  std::string scratch_;
  absl::Status status_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_RULE_SINK_H_
