// Names as resolvers' files list them.
#ifndef URLSIEVE_FEED_DNS_NAMES_H_
#define URLSIEVE_FEED_DNS_NAMES_H_

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "feed/sink.h"

namespace urlsieve::feed {

inline constexpr Reason kNotABlock = {"forwards or passes a name through"};

// An address that leads nowhere, or to the machine itself.
bool IsNullAddress(std::string_view address);

// Adds a name or "*.name", unless it is one of the local network's.
void AddDnsName(std::string_view name, Sink& sink,
                const Statement& statement = {});

// The same for a zone, which may be a top-level domain.
void AddZone(std::string_view zone, Sink& sink,
             const Statement& statement = {});

// The zones of a resolver in which the most specific one wins.
class Zones {
 public:
  explicit Zones(Sink& sink) : sink_(sink) {}

  void Block(std::string_view zone);

  // A zone that resolves as usual. It is an exception if it lies under a block,
  // and is otherwise skipped. Finish() tells which.
  void Pass(std::string_view zone);

  void Finish();

 private:
  struct Passed {
    uint64_t line;
    std::string text;
    std::string zone;
  };

  uint64_t Hash(std::string_view zone);

  Sink& sink_;
  std::deque<uint64_t> blocked_;  // Hashes.
  std::vector<Passed> passed_;
  std::string lower_;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_DNS_NAMES_H_
