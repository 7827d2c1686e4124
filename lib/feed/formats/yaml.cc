// YAML, whose records and lists are found as those of JSON are.
#include "io/yaml.h"

#include "base/words.h"
#include "feed/format.h"
#include "feed/records.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

// Notes with headings and bullets are often valid YAML too. Their headings have
// capitals or spaces, and their bullets are sentences.
bool Recognizes(const Sample& sample) {
  if (sample.lines.empty()) return false;
  // An item may start with a dash on a line of its own.
  const std::string_view first =
      sample.lines[sample.lines[0] == "-" && sample.lines.size() > 1 ? 1 : 0];
  if (!first.contains(':') && first != "---" && first[0] != '%') {
    return false;
  }
  static const io::Regex kStart(
      R"((?-i)^(---$|%YAML|(- +)?["']?[a-z_][\w.-]*["']?:( |$)))");
  static const io::Regex kOuterLine(
      R"(^(---|\.\.\.|%YAML.*|(- +)?["']?\w[\w.-]*["']?:( .*)?)"
      R"(|-( +(\S+|["'{\[].*)(\s+#.*)?)?)$)");
  if (!kStart.Matches(first)) return false;
  static constexpr ByteSet kLineEnds("\r\n");
  bool nests = false;
  for (std::string_view rest = sample.text; !rest.empty();) {
    const std::string_view line = rest.substr(0, kLineEnds.Find(rest));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (Trim(line).empty() || line[0] == '#') continue;
    if (line[0] != ' ' && !kOuterLine.Matches(Trim(line))) return false;
    nests |= line[0] == ' ' || line.starts_with("- ") || line.contains(": [");
  }
  return nests;
}

absl::Status Read(Feed& feed) {
  return RecordReader(feed).ReadDocuments(*io::NewYamlReader(feed.text));
}

}  // namespace

const Format kYaml = {"yaml", Format::Shape::kRecords, Recognizes, Read};

}  // namespace urlsieve::feed
