#ifndef URLSIEVE_TOOLS_ROLES_H_
#define URLSIEVE_TOOLS_ROLES_H_

#include <string>
#include <vector>

#include "command.h"
#include "urlsieve/compiler.h"

namespace urlsieve::cli {

// The options that name a feed and give it a role, for every command that takes
// feeds.
class RoleOptions {
 public:
  void Declare(Options& options);

  // Each feed as it was named, with its role. Those that override come last.
  std::vector<FeedFile> Files() const;

 private:
  std::vector<std::string> trust_;
  std::vector<std::string> log_;
  std::vector<std::string> allow_;
  std::vector<std::string> protect_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_ROLES_H_
