#include "screen/watch_list.h"

#include "rule/rule.h"
#include "url/host.h"

namespace urlsieve::screen {
namespace {

constexpr size_t kBitsPerMark = 32;

}  // namespace

void WatchList::Builder::Add(std::string_view host, std::string_view segment) {
  if (rule::IsOneLabel(host)) {
    top_level_.Add(host);
  } else {
    const db::HostHash hash =
        db::MarkWayTo(host, db::Detail::kDetailed, marks_);
    marks_.push_back(hash.paths_mark());
    marks_.push_back(segment.empty() ? hash.anchors_mark()
                                     : hash.segment_mark(segment));
  }
}

WatchList WatchList::Builder::Build() const {
  return {db::HostMap(marks_, db::Detail::kDetailed, kBitsPerMark), top_level_};
}

bool WatchList::MayHave(std::string_view host) const {
  if (url::IsAddress(host))
    return hosts.Has(db::HostHash().Then(host).paths_mark());
  size_t start = db::LastLabel(host);
  if (top_level.MayContain(host, host.size() - start)) return true;
  for (db::HostHash hash{}; start > 0;) {
    start = db::PreviousLabel(host, start);
    hash = hash.Then(host.substr(start));
    const db::NameMarks marks = hosts.Look(hash);
    if (marks.has_paths) return true;
    if (!marks.has_subdomains) break;
  }
  return false;
}

}  // namespace urlsieve::screen
