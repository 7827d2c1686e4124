// The public feeds that a configuration can ask for by name alone.
#ifndef URLSIEVE_TOOLS_UPDATE_CATALOGUE_H_
#define URLSIEVE_TOOLS_UPDATE_CATALOGUE_H_

#include <chrono>
#include <span>
#include <string_view>

namespace urlsieve::cli {

// Stands for a feed's key, in its address and its headers.
inline constexpr std::string_view kKeyMark = "{key}";

struct CatalogueFeed {
  bool needs_key() const { return url.contains(kKeyMark); }
  bool is_default() const {
    return allows_commercial_use && !needs_key() && !is_noisy;
  }

  std::string_view name;
  std::string_view summary;
  std::string_view url;
  std::string_view format;  // Empty for an archive of several.
  std::string_view threat;  // For rules that have none of their own.
  std::string_view terms;
  std::string_view terms_url;
  // False too where the publisher does not plainly say so.
  bool allows_commercial_use = false;
  // The publisher's limit or, where it names none, how often the feed is made.
  std::chrono::seconds shortest_interval;
  // It is known to list legitimate sites too, so it is for the operator to
  // choose.
  bool is_noisy = false;
};

std::span<const CatalogueFeed> Catalogue();

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_UPDATE_CATALOGUE_H_
