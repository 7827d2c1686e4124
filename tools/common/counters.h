#ifndef URLSIEVE_TOOLS_COMMON_COUNTERS_H_
#define URLSIEVE_TOOLS_COMMON_COUNTERS_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "urlsieve/result.h"

namespace urlsieve {

// Each counter with its name, in the order that they are shown.
inline std::vector<std::pair<std::string_view, uint64_t>> NamedCounters(
    const Counters& counters) {
  return {{"urls", counters.urls},
          {"blocked", counters.blocked},
          {"flagged", counters.flagged},
          {"allowed", counters.allowed},
          {"clean", counters.clean},
          {"maybe", counters.maybe},
          {"invalid", counters.invalid},
          {"accesses_avoided", counters.accesses_avoided},
          {"false_positives", counters.false_positives},
          {"disk_accesses", counters.disk_accesses},
          {"server_accesses", counters.server_accesses},
          {"cache_hits", counters.cache_hits}};
}

}  // namespace urlsieve

#endif  // URLSIEVE_TOOLS_COMMON_COUNTERS_H_
