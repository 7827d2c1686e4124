#include "roles.h"

namespace urlsieve::cli {

void RoleOptions::Declare(Options& options) {
  options.Add("--trust", &trust_, "A feed to block, with no rule held back")
      .ValueName("FEED");
  options.Add("--log", &log_, "A feed whose URLs are flagged, and pass")
      .ValueName("FEED");
  options
      .Add("--allow", &allow_,
           "A feed that overrides rules no more specific than its own")
      .ValueName("FEED");
  options.Add("--protect", &protect_, "A feed that overrides every rule")
      .ValueName("FEED");
}

std::vector<FeedFile> RoleOptions::Files() const {
  std::vector<FeedFile> files;
  const auto add = [&files](const std::vector<std::string>& paths,
                            const FeedOptions& role) {
    for (const std::string& path : paths) files.push_back({path, role});
  };
  add(trust_, {.trust = true});
  add(log_, {.log = true});
  add(allow_, {.allow = true});
  add(protect_, {.protect = true});
  return files;
}

}  // namespace urlsieve::cli
