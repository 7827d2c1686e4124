#include "workloads.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <random>
#include <ranges>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "data.h"
#include "urlsieve/compiler.h"
#include "urlsieve/screener.h"
#include "urlsieve/url.h"

namespace urlsieve::bench {
namespace {

using Lines = std::vector<std::string>;

constexpr size_t kDomains = 1'000'000;
constexpr size_t kUrls = 150'000;

constexpr size_t kRequests = 1'000'000;

Lines Entries(size_t domains, size_t urls, int draw = 0) {
  Lines entries;
  std::mt19937 random(draw);
  std::ranges::sample(ListedDomains(), std::back_inserter(entries), domains,
                      random);
  std::ranges::sample(ListedUrls(), std::back_inserter(entries), urls, random);
  return entries;
}

// Visits to `count` different entries of a list.
Lines Visits(const List& list, size_t count) {
  Lines urls;
  std::ranges::sample(list.entries(), std::back_inserter(urls), count,
                      std::mt19937(1));
  for (std::string& url : urls) {
    if (!url.contains('/')) url += "/index.html";
    if (!url.contains("://")) url.insert(0, "http://");
  }
  return urls;
}

// Real lists block some of the benign URLs, which would spoil the 1%.
Lines Unblocked(const List& list, Lines urls) {
  const Screener screener = Screener::Open(list.path()).value();
  std::erase_if(urls, [&](const std::string& url) {
    return screener.Check(url).verdict == Verdict::kBlocked;
  });
  return urls;
}

Lines OnePercentListed(Lines urls) {
  urls = Unblocked(MainList(), std::move(urls));
  urls.append_range(Visits(MainList(), urls.size() / 99));
  return urls;
}

// The canonical host, and what follows it.
std::pair<std::string, std::string> HostAndTail(const std::string& url) {
  const std::string canonical = Canonicalize(url).value_or("http://invalid/");
  const size_t start = canonical.find("://") + 3;
  const size_t end = canonical.find('/', start);
  return {canonical.substr(start, end - start), canonical.substr(end)};
}

// Patterns that name no site, in the shapes that people write and with the
// words of listed URLs: 700 on paths, 200 on hosts and 100 regular expressions.
Lines SitelessPatterns() {
  const auto is_word = [](const std::string& text) {
    return text.size() >= 5 && text.size() <= 30 &&
           std::ranges::all_of(text, [](char c) {
             return std::isalnum(c) != 0 || c == '-' || c == '_';
           });
  };
  std::set<std::string> patterns;
  for (size_t i = ListedUrls().size(); i-- > 0 && patterns.size() < 1000;) {
    const auto [host, tail] = HostAndTail(ListedUrls()[i]);
    const Lines segments =
        absl::StrSplit(tail, absl::ByAnyChar("/."), absl::SkipEmpty());
    const std::string first_word = host.substr(0, host.find('-'));
    if (patterns.size() % 10 < 2) {
      if (first_word == host || !is_word(first_word)) continue;
      patterns.insert(first_word + "-*" + host.substr(host.rfind('.')));
    } else if (segments.size() >= 3 && is_word(segments[0]) &&
               is_word(segments[2])) {
      patterns.insert(
          patterns.size() % 10 == 2
              ? absl::StrCat("/\\/", segments[0], "\\/[a-z0-9]+\\/",
                             segments[2], "/")
              : absl::StrCat("*/", segments[0], "/*/", segments[2]));
    }
  }
  return {patterns.begin(), patterns.end()};
}

}  // namespace

List::List(Lines entries, FilterChoice filter)
    : entries_(std::move(entries)),
      path_(std::filesystem::temp_directory_path() / "urlsieve-XXXXXX") {
  close(mkstemp(path_.data()));
  Compiler compiler({.filter = filter});
  std::erase_if(entries_, [&](const std::string& entry) {
    return !compiler.AddRule(entry).ok();
  });
  std::move(compiler).Write(path_).value();
}

List::~List() { unlink(path_.c_str()); }

Traffic::Traffic(Lines urls) {
  std::shuffle(urls.begin(), urls.end(), std::mt19937(2));
  for (const std::string& url : urls) text_.append(url).append("\n");
  for (size_t start = 0; const std::string& url : urls) {
    urls_.emplace_back(&text_[start], url.size());
    start += url.size() + 1;
  }
}

const List& DrawnList(int draw) {
  static std::map<int, List> lists;
  if (!lists.contains(draw))
    lists.emplace(draw, Entries(kDomains, kUrls, draw));
  return lists.at(draw);
}

Traffic Requests(const List& list, Lines sample) {
  sample = Unblocked(list, std::move(sample));
  Lines urls = Visits(list, kRequests / 100);
  std::mt19937 random(3);
  while (urls.size() < kRequests)
    urls.push_back(sample[random() % sample.size()]);
  return Traffic(std::move(urls));
}

const List& MainList() { return DrawnList(0); }

const List& RibbonList() {
  static const List list(Entries(kDomains, kUrls),
                         {FilterChoice::Kind::kRibbon});
  return list;
}

const List& PatternList() {
  static const List list([] {
    Lines entries = Entries(kDomains, kUrls);
    const Lines patterns = SitelessPatterns();
    entries.insert(entries.end(), patterns.begin(), patterns.end());
    return entries;
  }());
  return list;
}

const List& SmallList() {
  static const List list(Entries(870, 130));
  return list;
}

const List& HugeList() {
  static const List list([] {
    Lines entries = Entries(kDomains, kUrls);
    // A number in the site's name keeps each entry's shape.
    for (size_t i = 0; entries.size() < 12'000'000; ++i) {
      auto [host, tail] = HostAndTail(entries[i % (kDomains + kUrls)]);
      host.insert(std::min(host.rfind('.'), host.size()),
                  std::to_string(i / (kDomains + kUrls)) + "q");
      entries.push_back(tail == "/" ? host : host + tail);
    }
    return entries;
  }());
  return list;
}

const Traffic& MainTraffic() {
  static const Traffic traffic = Requests(MainList(), BenignUrls());
  return traffic;
}

const Traffic& NewHostTraffic() {
  static const Traffic traffic([] {
    Lines urls = BenignUrls();
    const Lines hosts = Unblocked(MainList(), ListedDomains());
    for (auto [url, host] : std::views::zip(urls, hosts)) {
      url = absl::StrCat("https://", host, HostAndTail(url).second);
    }
    return OnePercentListed(std::move(urls));
  }());
  return traffic;
}

const Traffic& PathHostTraffic() {
  static const Traffic traffic([] {
    std::set<std::string> hosts;
    for (const std::string& entry : MainList().entries()) {
      if (const auto [host, tail] = HostAndTail(entry); tail != "/") {
        hosts.insert(host);
      }
    }
    Lines urls = Unblocked(MainList(), BenignUrls());
    std::erase_if(urls, [&](const std::string& url) {
      std::string name = HostAndTail(url).first;
      while (!hosts.contains(name) && name.contains('.')) {
        name.erase(0, name.find('.') + 1);
      }
      return !hosts.contains(name);
    });
    return urls;
  }());
  return traffic;
}

const Traffic& RewrittenTraffic() {
  static const Traffic traffic([] {
    Lines urls = OnePercentListed(BenignUrls());
    for (std::string& url : urls) {
      auto [host, tail] = HostAndTail(url);
      for (char& c : host) c = std::toupper(c);
      url = host.insert(0, "HTTP://").append("/a/%2e./.").append(tail);
    }
    return urls;
  }());
  return traffic;
}

const Traffic& ListedTraffic() {
  static const Traffic traffic(Visits(MainList(), 200'000));
  return traffic;
}

}  // namespace urlsieve::bench
