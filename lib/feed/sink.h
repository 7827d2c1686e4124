#ifndef URLSIEVE_FEED_SINK_H_
#define URLSIEVE_FEED_SINK_H_

#include <cstdint>
#include <string_view>

#include "urlsieve/listing.h"

namespace urlsieve::feed {

// What a feed says of an entry. The feed's role may overrule the kind.
struct Statement {
  // kBlock, kLog, kException or kWideException.
  RuleKind kind = RuleKind::kBlock;
  // A wide exception overrides an important rule only if it is important too.
  bool important = false;
  // For the rules format: it was held back in the database that it came from.
  bool held_back = false;
  const Details* details = nullptr;
};

// Takes what a reader finds in a feed.
class Sink {
 public:
  virtual ~Sink() = default;

  // Says which line the calls that follow are about.
  void At(uint64_t number, std::string_view text) {
    line_number_ = number;
    line_ = text;
  }

  // Takes an entry in each of its spellings.
  void Add(std::string_view entry, const Statement& statement = {});

  // `entry` is as rule::Parse reads it.
  virtual void AddVerbatim(std::string_view entry,
                           const Statement& statement) = 0;

  // For these two, `reason` is a fixed phrase, fit for counting by.
  virtual void Skip(std::string_view reason) = 0;
  // The line gives its rule, but something else in it could not be read.
  virtual void Warn(std::string_view /*reason*/) {}

  // Exceptions in a section apply to its entries alone. Those that come before
  // any section apply to the whole feed.
  virtual void StartSection() = 0;

  // True once there is no use in reading on.
  virtual bool failed() const { return false; }

 protected:
  uint64_t line_number() const { return line_number_; }
  std::string_view line() const { return line_; }
  // Whether Add() has met a defanged entry.
  bool has_defanged() const { return has_defanged_; }

 private:
  uint64_t line_number_ = 0;
  std::string_view line_;
  bool has_defanged_ = false;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_SINK_H_
