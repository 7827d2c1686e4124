#include "screen/keys.h"

#include <algorithm>

#include "screen/key_tails.h"
#include "url/host.h"
#include "url/percent.h"

namespace urlsieve::screen {
namespace {

class KeyLister {
 public:
  KeyLister(url::Url& url, const db::KeySet* set, TextPool& pool,
            std::vector<Key>& keys)
      : url_(url),
        set_(set),
        guide_(set),
        pool_(pool),
        keys_(keys),
        host_(pool.Next().assign(url.host())),
        longest_(guide_.longest_key()) {}

  void List() {
    if (url::IsAddress(host_)) {
      AddName({0, db::HostHash().Then(host_)});
      return;
    }
    size_t start = db::LastLabel(host_);
    AddTopLevelName(start);
    for (db::HostHash hash{}; start > 0;) {
      start = db::PreviousLabel(host_, start);
      const std::string_view name = host_.substr(start);
      if (name.size() > longest_) break;
      hash = hash.Then(name);
      // An address has no subdomains, though a name can end like one.
      if (!url::IsAddress(name)) AddName({start, hash});
      if (!guide_.Look(hash).has_subdomains) break;
    }
  }

 private:
  // The host, or one of its parents.
  struct Name {
    size_t start;
    db::HostHash hash;
  };

  // `host/path` or `host/path?query`. Every longer key is a slice of one.
  struct Spelling {
    const std::string* text = nullptr;
    const std::string* folded = nullptr;
  };

  // One of the URL's paths, and its spellings without and with the query.
  struct Path {
    std::string_view text;
    Spelling* spellings;
  };

  void AddTopLevelName(size_t start) {
    const std::string_view label = host_.substr(start);
    if (set_ == nullptr ||
        !set_->top_level_bits.MayContain(host_, label.size())) {
      return;
    }
    const auto found = set_->top_level.find(label);
    if (found == set_->top_level.end()) return;
    const Name name{start, db::HostHash().Then(label)};
    if (found->second) AddBareKey(name).passes = true;
    if (guide_.Has(name.hash.paths_mark())) AddPaths(name);
  }

  void AddName(const Name& name) {
    const size_t size = host_.size() - name.start;
    const db::NameMarks marks = guide_.Look(name.hash);
    if (size <= db::kLongestPlainName ||
        guide_.Has(name.hash.size_mark(size))) {
      Key& key = AddBareKey(name);
      if (!marks.is_key) key.passes = false;
    }
    if (marks.has_paths) AddPaths(name);
  }

  Key& AddBareKey(const Name& name) {
    const std::string_view text = host_.substr(name.start);
    return keys_.emplace_back(text, text);
  }

  void AddPaths(const Name& name) {
    const url::Paths& paths = url_.paths();
    AddPath(name, {WithoutLastSlash(paths.resolved), spellings_[0]});
    if (paths.unresolved.empty()) return;
    AddPath(name, {WithoutLastSlash(paths.unresolved), spellings_[1]});
  }

  void AddPath(const Name& name, const Path& path) {
    if (guide_.MayHaveAnchors(name.hash)) AddAnchors(name, path);
    guide_.ForEachTail(
        name.hash, host_.size() - name.start, path.text,
        [&] { return url_.query().value_or(""); },
        [&](const KeyTail& tail) {
          Key& key = AddSlice(name, path, tail.size());
          if (!guide_.MayHave(name.hash, tail)) key.passes = false;
        });
  }

  // A pattern's anchor may end at any byte.
  void AddAnchors(const Name& name, const Path& path) {
    const size_t name_size = host_.size() - name.start;
    const size_t tail_size =
        path.text.size() + (url_.query() ? 1 + url_.query()->size() : 0);
    const size_t most = std::min(name_size + tail_size, longest_);
    for (size_t size = name_size + 1; size <= most; ++size) {
      if (guide_.Has(name.hash.anchor_mark(size)))
        AddSlice(name, path, size - name_size);
    }
  }

  Key& AddSlice(const Name& name, const Path& path, size_t tail_size) {
    const Spelling& spelling = Spell(path, tail_size > path.text.size());
    const size_t size = host_.size() - name.start + tail_size;
    return keys_.emplace_back(
        std::string_view(*spelling.text).substr(name.start, size),
        std::string_view(*spelling.folded).substr(name.start, size));
  }

  const Spelling& Spell(const Path& path, bool with_query) {
    Spelling& spelling = path.spellings[with_query];
    if (spelling.text != nullptr) return spelling;
    std::string& text =
        pool_.Next().assign(host_).append(path.text.substr(0, longest_));
    if (with_query) {
      text.append("?").append(url_.query().value_or("").substr(0, longest_));
    }
    spelling = {&text, &text};
    if (url::HasUpperCase(text)) {
      std::string& folded = pool_.Next().assign(text);
      url::FoldCase(folded);
      spelling.folded = &folded;
    }
    return spelling;
  }

  url::Url& url_;
  const db::KeySet* set_;
  KeyGuide guide_;
  TextPool& pool_;
  std::vector<Key>& keys_;
  std::string_view host_;
  size_t longest_;
  Spelling spellings_[2][2];
};

}  // namespace

void ListKeys(url::Url& url, const db::KeySet* set, TextPool& pool,
              std::vector<Key>& keys) {
  KeyLister(url, set, pool, keys).List();
}

std::vector<std::string> BitFileKeys(url::Url& url) {
  const std::string_view host = url.host();
  std::vector<std::string> keys = {std::string(host)};
  if (!url::IsAddress(host)) {
    size_t start = db::LastLabel(host);
    while ((start = db::PreviousLabel(host, start)) > 0 &&
           host.size() - start <= db::kLongestPlainName) {
      keys.emplace_back(host.substr(start));
    }
  }
  const std::string_view path = WithoutLastSlash(url.paths().resolved);
  if (!path.empty()) keys.push_back(std::string(host).append(path));
  return keys;
}

}  // namespace urlsieve::screen
