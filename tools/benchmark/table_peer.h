// The peer to beat, as a good engineer would write it: a URL parser, then a
// hash-table probe for each host suffix, and paths only where a host has some.
#ifndef URLSIEVE_TOOLS_BENCHMARK_TABLE_PEER_H_
#define URLSIEVE_TOOLS_BENCHMARK_TABLE_PEER_H_

#include <boost/url.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "base/strings.h"
#include "url/url.h"

#ifdef HAVE_ADA
#include <ada.h>
#endif

namespace urlsieve::bench {

// A parser has Parse(), and then host(), path() and query() with no '?'.
class OwnParser {
 public:
  bool Parse(std::string_view text) { return url_.Parse(text).ok(); }
  std::string_view host() const { return url_.host(); }
  std::string_view path() { return url_.paths().resolved; }
  std::string_view query() { return url_.query().value_or(""); }

 private:
  url::Url url_;
};

#ifdef HAVE_ADA
class AdaParser {
 public:
  bool Parse(std::string_view text) {
    url_ = ada::parse<ada::url_aggregator>(text);
    return url_.has_value();
  }
  std::string_view host() const { return url_->get_hostname(); }
  std::string_view path() const { return url_->get_pathname(); }
  std::string_view query() const {
    const std::string_view search = url_->get_search();
    return search.substr(search.empty() ? 0 : 1);
  }

 private:
  ada::result<ada::url_aggregator> url_;
};
#endif

// It only splits, so it misses the spellings that the others see through.
class BoostParser {
 public:
  bool Parse(std::string_view text) {
    const auto parsed = boost::urls::parse_uri(text);
    if (parsed) url_ = *parsed;
    return parsed.has_value();
  }
  std::string_view host() const { return url_.encoded_host(); }
  std::string_view path() const { return url_.encoded_path(); }
  std::string_view query() const { return url_.encoded_query(); }

 private:
  boost::urls::url_view url_;
};

template <typename Parser>
class TablePeer {
 public:
  explicit TablePeer(const std::vector<std::string>& entries) {
    hosts_.reserve(entries.size());
    for (const std::string& entry : entries) {
      const bool has_scheme = entry.contains("://");
      const std::string url = has_scheme ? entry : "http://" + entry;
      if (!parser_.Parse(url)) continue;
      Host& host = hosts_[ToAbsl(parser_.host())];
      if (Path().empty() && parser_.query().empty()) {
        host.is_listed = true;
      } else {
        host.has_paths = true;
        SetKey(parser_.host());
        paths_.insert(key_);
      }
    }
  }

  bool Blocks(std::string_view url) {
    if (!parser_.Parse(url)) return false;
    std::string_view name = parser_.host();
    for (size_t dot = name.find('.'); dot != name.npos; dot = name.find('.')) {
      const auto found = hosts_.find(ToAbsl(name));
      if (found != hosts_.end() &&
          (found->second.is_listed ||
           (found->second.has_paths && BlocksPath(name)))) {
        return true;
      }
      name.remove_prefix(dot + 1);
    }
    return false;
  }

 private:
  struct Host {
    bool is_listed = false;
    bool has_paths = false;
  };

  std::string_view Path() {
    const std::string_view path = parser_.path();
    return path.substr(0, path.size() - (path.ends_with('/') ? 1 : 0));
  }

  void SetKey(std::string_view name) {
    key_.assign(name).append(Path());
    if (!parser_.query().empty()) key_.append("?").append(parser_.query());
  }

  bool BlocksPath(std::string_view name) {
    SetKey(name);
    for (size_t end = name.size() + 1; end <= key_.size(); ++end) {
      const char next = key_[end];
      if (next != '/' && next != '?' && next != '&' && next != '\0') continue;
      if (paths_.contains(absl::string_view(key_.data(), end))) return true;
    }
    return false;
  }

  Parser parser_;
  absl::flat_hash_map<std::string, Host> hosts_;
  absl::flat_hash_set<std::string> paths_;
  std::string key_;
};

}  // namespace urlsieve::bench

#endif  // URLSIEVE_TOOLS_BENCHMARK_TABLE_PEER_H_
