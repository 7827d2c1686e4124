#include "feed/json.h"

#include <iterator>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "base/words.h"
#include "feed/records.h"
#include "io/line_reader.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

using Json = nlohmann::json;

constexpr size_t kMaxDepth = 64;
constexpr std::string_view kTooDeep = "over the limit of 64 levels of JSON";

// Where the parser is in its text.
struct Position {
  uint64_t line = 1;
  size_t token_bytes =
      0;  // The parser holds a token whole, so they are capped.
};

// Passes the parser's events on to a RecordReader.
class Events : public Json::json_sax_t {
 public:
  Events(RecordReader& records, Position& position)
      : records_(records), position_(position) {}

  const absl::Status& status() const { return status_; }

  bool null() override { return Value(""); }
  bool boolean(bool flag) override { return Value(flag ? "true" : "false"); }
  bool number_integer(int64_t n) override { return Value(Concat(n)); }
  bool number_unsigned(uint64_t n) override { return Value(Concat(n)); }
  bool number_float(double, const std::string& text) override {
    return Value(text);
  }
  bool string(std::string& text) override { return Value(text); }
  bool binary(binary_t&) override { return Value(""); }

  bool key(std::string& text) override {
    records_.Key(text);
    return Done();
  }
  bool start_object(size_t) override {
    records_.OpenObject();
    return Done();
  }
  bool start_array(size_t) override {
    records_.OpenArray();
    return Done();
  }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool parse_error(size_t, const std::string&,
                   const Json::exception&) override {
    status_ = absl::DataLossError("malformed or truncated JSON");
    return false;
  }

 private:
  bool Value(std::string_view value) {
    records_.Value(value, position_.line);
    return Done();
  }
  bool Close() {
    status_ = records_.Close();
    return Done();
  }
  bool Done() {
    position_.token_bytes = 0;
    if (records_.depth() > kMaxDepth) {
      status_ = absl::ResourceExhaustedError(ToAbsl(kTooDeep));
    }
    return status_.ok();
  }

  RecordReader& records_;
  Position& position_;
  absl::Status status_;
};

// An input iterator over a buffer. Without one, it is the end.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  bool AtEnd() const {
    return text == nullptr || position->token_bytes > kMaxUrlBytes ||
           (text->data().empty() && !text->Fill());
  }
  bool operator==(const Cursor& other) const {
    return AtEnd() == other.AtEnd();
  }
  char operator*() const { return text->data()[0]; }
  Cursor& operator++() {
    position->line += **this == '\n' ? 1 : 0;
    ++position->token_bytes;
    text->Consume(1);
    return *this;
  }

  io::Buffer* text = nullptr;
  Position* position = nullptr;
};

// JSON has no comments, but publishers put them above it.
std::string_view AfterComments(std::string_view sample) {
  static constexpr ByteSet kLineEnds("\r\n");
  for (sample = Trim(sample); IsComment(sample); sample = Trim(sample)) {
    sample.remove_prefix(kLineEnds.Find(sample));
  }
  return sample;
}

}  // namespace

bool StartsAsJson(std::string_view sample) {
  // Neither "[Adblock Plus]" nor "[2001:db8::1]".
  static const io::Regex kStart(R"(^\s*(\{\s*["}]|\[\s*[\[\]{"]))");
  sample = AfterComments(sample);
  return (sample.starts_with('{') || sample.starts_with('[')) &&
         kStart.Matches(sample);
}

bool IsJsonLines(std::string_view sample) {
  static const io::Regex kTwoLines(R"(^\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{)");
  return kTwoLines.Matches(AfterComments(sample));
}

absl::Status ReadJson(io::Buffer& text, const FeedOptions& options,
                      Sink& sink) {
  RecordReader records(options, /*lines=*/false, sink);
  Position position;
  Events events(records, position);
  // One document may follow another, as the pages of an API do.
  Cursor cursor{&text, &position};
  while (events.status().ok() && !cursor.AtEnd()) {
    if (absl::ascii_isspace(*cursor)) {
      ++cursor;
    } else if (IsComment(text.Peek(2))) {
      while (!cursor.AtEnd() && *cursor != '\n' && *cursor != '\r') ++cursor;
    } else {
      Json::sax_parse(cursor, Cursor(), &events, Json::input_format_t::json,
                      /*strict=*/false);
    }
  }
  URLSIEVE_TRY(text.status());
  const std::string where = Concat("line ", position.line);
  if (position.token_bytes > kMaxUrlBytes) {
    return About(where, absl::ResourceExhaustedError(
                            "over the limit of 2 MiB for a JSON string"));
  }
  if (absl::IsInvalidArgument(events.status())) return events.status();
  return About(where, events.status());
}

absl::Status ReadJsonLines(io::Buffer& text, const FeedOptions& options,
                           Sink& sink) {
  RecordReader records(options, /*lines=*/true, sink);
  io::LineReader lines(text);
  for (std::string_view line; !sink.failed() && lines.Next(line);) {
    const bool too_long = line.size() > kMaxUrlBytes;
    line = Trim(line);
    if (line.empty() || IsComment(line)) continue;
    Position position{.line = lines.number()};
    Events events(records, position);
    if (!too_long && Json::sax_parse(line, &events)) continue;
    if (absl::IsInvalidArgument(events.status())) return events.status();
    records.Reset();
    sink.At(lines.number(), line);
    sink.Skip(too_long ? kLineTooLong : FromAbsl(events.status().message()));
  }
  return text.status();
}

}  // namespace urlsieve::feed
