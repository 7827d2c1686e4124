#ifndef URLSIEVE_SCREEN_WATCH_LIST_H_
#define URLSIEVE_SCREEN_WATCH_LIST_H_

#include <string_view>
#include <vector>

#include "db/host_map.h"

namespace urlsieve::screen {

// Hosts that need the Matcher, with their subdomains, whatever the database's
// filter says: link wrappers, and the hosts of overrides and of deltas.
struct WatchList {
  class Builder {
   public:
    // With a `segment`, only the paths that start with it need the Matcher.
    void Add(std::string_view host, std::string_view segment = {});
    WatchList Build() const;

   private:
    std::vector<db::Mark> marks_;
    db::LabelSet top_level_;
  };

  // Takes a canonical host.
  bool MayHave(std::string_view host) const;

  // Whether a canonical path on this very name may be watched.
  bool MayHave(db::HostHash name, std::string_view path) const {
    return hosts.Has(name.paths_mark()) &&
           (hosts.Has(name.anchors_mark()) ||
            hosts.MayHaveSegment(name, db::FirstSegment(path)));
  }

  // A watched host has its paths_mark(), and either the mark of a segment or,
  // for every path, its anchors_mark().
  db::HostMap hosts;
  db::LabelSet top_level;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_WATCH_LIST_H_
