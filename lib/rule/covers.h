// Which URLs a rule covers.
#ifndef URLSIEVE_RULE_COVERS_H_
#define URLSIEVE_RULE_COVERS_H_

#include <cstdint>

#include "base/internal.h"
#include "rule/rule.h"
#include "url/url.h"

namespace urlsieve::rule {

// A URL may have two paths (see url::Paths). A rule blocks it by either, and
// allows it only by both.
enum class Coverage : uint8_t { kNone, kOnePath, kEveryPath };

// Takes time linear in the URL. For a regular expression, see RegexSet.
Coverage Covers(const Rule& rule, url::Url& url);

// The same for a URL that is canonical, and has one path.
URLSIEVE_INTERNAL bool Covers(const Rule& rule, const Parts& url);

// Whether `outer` covers every URL that `inner` does. In doubt, no.
URLSIEVE_INTERNAL bool Contains(const Rule& outer, const Rule& inner);

// Whether some URL is covered by both. In doubt, yes.
URLSIEVE_INTERNAL bool MayOverlap(const Rule& a, const Rule& b);

}  // namespace urlsieve::rule

#endif  // URLSIEVE_RULE_COVERS_H_
