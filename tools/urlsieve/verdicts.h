// How verdicts and counters are shown.
#ifndef URLSIEVE_TOOLS_VERDICTS_H_
#define URLSIEVE_TOOLS_VERDICTS_H_

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "json.h"
#include "urlsieve/result.h"

namespace urlsieve::cli {

// AppendPrintable(), and a first character that a spreadsheet would take for
// the start of a formula or a quoted field is written as %XX too.
void AppendInert(std::string_view text, std::string& out);

// Null for an empty text.
Json OrNull(const std::string& text);

// Appends `verdict TAB url TAB rule TAB feeds`, with no line end.
void AppendVerdictFields(std::string_view url, const Result& result,
                         std::string& out);

// The same for JSON, with the listings, and the cause or reason if any.
std::vector<Json::Member> VerdictMembers(std::string_view url,
                                         const Result& result);

// What a feed tells, each part after a blank: ` threat="phishing" expires=...`.
std::string DetailsText(const Details& details);

// With null for each detail that the feed does not give.
std::vector<Json::Member> ListingMembers(const Listing& listing);

// Printable names, with commas between.
std::string JoinFeeds(const std::vector<std::string>& feeds);

// Tells standard error why verdicts are maybe, once for each cause.
class CauseLog {
 public:
  void Note(const Result& result);

 private:
  std::set<std::string> told_;
};

// Writes to standard error: a line a counter, or one JSON object.
void PrintCounters(const Counters& counters, bool json);

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_VERDICTS_H_
