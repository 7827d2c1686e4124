// The zone statements of BIND. A zone that it answers for itself is a block.
#include <string>

#include "base/status.h"
#include "feed/dns_names.h"
#include "feed/lines.h"

namespace urlsieve::feed {
namespace {

constexpr ByteSet kPunctuation("{};");

bool StartsZone(std::string_view line) {
  return TakeWord(line) == "zone" && Trim(line).starts_with('"');
}

bool Recognizes(const Sample& sample) {
  return std::ranges::any_of(sample.lines, StartsZone) &&
         sample.Mostly([](auto& line) {
           return StartsZone(line) || kPunctuation.AnyIn(line);
         });
}

// A statement may run over many lines.
class Statements {
 public:
  explicit Statements(Sink& sink) : sink_(sink) {}

  bool ReadLine(std::string_view line) {
    static constexpr ByteSet kWordEnds(" \t{};");
    if (!in_comment_ && !line.starts_with("/*") && !kPunctuation.AnyIn(line) &&
        !StartsZone(line)) {
      return false;
    }
    while (!line.empty()) {
      size_t size = 1;
      if (in_comment_) {
        in_comment_ = !ConsumePrefix(line, "*/");
        size = in_comment_ ? 1 : 0;
      } else if (line[0] == '#' || line.starts_with("//")) {
        break;
      } else if (line.starts_with("/*")) {
        in_comment_ = true;
        size = 2;
      } else if (line[0] == '{') {
        ++depth_;
      } else if (line[0] == '}') {
        depth_ -= depth_ > 0 ? 1 : 0;
      } else if (line[0] == ';') {
        in_statement_ = false;
      } else if (!kWordEnds.Has(line[0])) {
        size = kWordEnds.Find(line);
        ReadWord(line.substr(0, size));
      }
      line.remove_prefix(size);
    }
    return true;
  }

  bool is_open() const { return depth_ > 0 || in_statement_; }

 private:
  enum class Next : uint8_t { kZone, kName, kType, kTypeName };

  void ReadWord(std::string_view word) {
    in_statement_ = true;
    if (next_ == Next::kName) {
      zone_ = Unquote(word);
      next_ = Next::kType;
    } else if (next_ == Next::kTypeName) {
      if (IsOneOf(word, {"master", "primary"})) {
        AddZone(zone_, sink_);
      } else {
        sink_.Skip(kNotABlock);
      }
      next_ = Next::kZone;
    } else if (word == "zone") {
      next_ = Next::kName;
    } else if (word == "type" && next_ == Next::kType) {
      next_ = Next::kTypeName;
    }
  }

  Sink& sink_;
  Next next_ = Next::kZone;
  std::string zone_;
  size_t depth_ = 0;
  bool in_statement_ = false;
  bool in_comment_ = false;
};

absl::Status Read(Feed& feed) {
  Statements statements(feed.sink);
  URLSIEVE_TRY(ReadLines(
      feed, [&](std::string_view line) { return statements.ReadLine(line); }));
  if (statements.is_open()) return CutShort(feed.sink.line_number());
  return absl::OkStatus();
}

}  // namespace

const Format kBind = {"bind", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
