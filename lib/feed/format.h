// What a format is. Each has a file in formats/.
#ifndef URLSIEVE_FEED_FORMAT_H_
#define URLSIEVE_FEED_FORMAT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "feed/sample.h"
#include "feed/sink.h"
#include "feed/where.h"
#include "io/buffer.h"
#include "urlsieve/feed_options.h"

namespace urlsieve::feed {

// A feed that is being read.
struct Feed {
  io::Buffer& text;
  const Sample& sample;
  const FeedOptions& options;
  Where& where;
  Sink& sink;
  std::string column = {};  // A table's reader names the entries' columns here.
};

struct Format {
  enum class Shape : uint8_t {
    kLines,    // Its records have no named parts.
    kRecords,  // They have columns or members, for --where.
    kJson,     // The same, and its grammar shows whether it is whole.
  };

  std::string_view name;
  Shape shape;
  bool (*recognizes)(const Sample&);
  absl::Status (*read)(Feed&);
};

extern const Format kAdblock;
extern const Format kAsciiDoc;
extern const Format kBind;
extern const Format kCsv;
extern const Format kDnsmasq;
extern const Format kHosts;
extern const Format kJson;
extern const Format kJsonLines;
extern const Format kMarkdown;
extern const Format kMisp;
extern const Format kOtx;
extern const Format kPeerGuardian;
extern const Format kPlain;
extern const Format kReport;
extern const Format kRpz;
extern const Format kRules;
extern const Format kSquidGuard;
extern const Format kStix;
extern const Format kSuricata;
extern const Format kUnbound;
extern const Format kYaml;
extern const Format kZeek;

// The error for a text that ends inside the record on `line`.
absl::Status CutShort(uint64_t line);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FORMAT_H_
