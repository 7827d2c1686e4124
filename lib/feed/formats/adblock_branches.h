#ifndef URLSIEVE_FEED_FORMATS_ADBLOCK_BRANCHES_H_
#define URLSIEVE_FEED_FORMATS_ADBLOCK_BRANCHES_H_

#include <cstddef>
#include <string_view>

namespace urlsieve::feed {

// Follows "!#if", "!#else" and "!#endif". Of the names that a condition may
// test, only "ext_ublock" and "true" hold: we are no browser.
class AdblockBranches {
 public:
  // Ignores any other line.
  void Read(std::string_view line);

  bool taken() const { return taken_depth_ == depth_; }
  bool is_open() const { return depth_ > 0; }

 private:
  size_t depth_ = 0;
  size_t taken_depth_ = 0;  // How many branches are taken, from the outermost.
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FORMATS_ADBLOCK_BRANCHES_H_
