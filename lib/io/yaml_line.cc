#include "io/yaml_line.h"

#include "base/words.h"
#include "io/libyaml.h"

namespace urlsieve::io {
namespace {

constexpr ByteSet kSpace(" ");
constexpr ByteSet kLineEnds("\r\n");

constexpr ByteSet PrintableBut(std::string_view excluded) {
  std::array<char, 128> members{};
  size_t size = 0;
  for (char c = ' '; c <= '~'; ++c) {
    if (!excluded.contains(c)) members[size++] = c;
  }
  return ByteSet({members.data(), size});
}

// A sign is one only before white space.
bool StartsWithSign(std::string_view text, std::string_view sign) {
  static constexpr ByteSet kWhite(" \t\r\n");
  return ConsumePrefix(text, sign) && (text.empty() || kWhite.Has(text[0]));
}

bool TakeSign(std::string_view& rest, std::string_view sign) {
  if (!StartsWithSign(rest, sign)) return false;
  rest.remove_prefix(sign.size());
  rest.remove_prefix(kSpace.Span(rest));
  return true;
}

// Takes the spaces after it too. It may stop short, at a byte that is not
// ASCII.
std::optional<std::string_view> TakeScalar(std::string_view& rest) {
  static constexpr ByteSet kFirst = PrintableBut("-?:,[]{}#&*!|>'\"%@`");
  static constexpr ByteSet kPlain = PrintableBut(":#");
  static constexpr ByteSet kQuoted = PrintableBut("'\"\\");
  if (rest.starts_with('"') || rest.starts_with('\'')) {
    const std::string_view text = rest.substr(1, kQuoted.Span(rest.substr(1)));
    if (!rest.substr(1 + text.size()).starts_with(rest[0])) return std::nullopt;
    rest.remove_prefix(text.size() + 2);
    rest.remove_prefix(kSpace.Span(rest));
    return text;
  }
  if (rest.empty() || !kFirst.Has(rest[0])) return std::nullopt;
  size_t size = kPlain.Span(rest);
  while (size < rest.size() &&
         (rest[size] == '#'
              ? rest[size - 1] != ' '
              : rest[size] == ':' && !StartsWithSign(rest.substr(size), ":"))) {
    size += 1 + kPlain.Span(rest.substr(size + 1));
  }
  const std::string_view text = Trim(rest.substr(0, size));
  rest.remove_prefix(size);
  return PlainYamlScalar(text);
}

// Gives what is between the brackets, if that is only scalars.
std::optional<std::string_view> TakeList(std::string_view& rest) {
  static constexpr ByteSet kInside = PrintableBut("[]{}?#:");
  const std::string_view list = rest.substr(1, kInside.Span(rest.substr(1)));
  for (std::string_view items = list; !items.empty();) {
    if (!TakeYamlItem(items)) return std::nullopt;
  }
  std::string_view after = rest.substr(1 + list.size());
  if (!TakeSign(after, "]")) return std::nullopt;
  rest = after;
  return list;
}

bool TakeLineEnd(std::string_view& rest) {
  if (rest.starts_with('#')) rest.remove_prefix(kLineEnds.Find(rest));
  return ConsumePrefix(rest, "\n") || ConsumePrefix(rest, "\r\n") ||
         (rest.size() > 1 && ConsumePrefix(rest, "\r"));
}

}  // namespace

std::optional<std::string_view> TakeYamlItem(std::string_view& list) {
  std::string_view text = Trim(TakeUntil(list, ','));
  const std::optional<std::string_view> item = TakeScalar(text);
  return text.empty() ? item : std::nullopt;
}

YamlLine YamlLine::Parse(std::string_view text) {
  YamlLine line;
  line.indent = kSpace.Span(text);
  std::string_view rest = text.substr(line.indent);
  if (rest.empty() || rest[0] == '#' || kLineEnds.Has(rest[0])) {
    line.kind = Kind::kBlank;
  } else if (line.indent == 0 &&
             (TakeSign(rest, "---") || TakeSign(rest, "..."))) {
    line.kind = Kind::kMarker;
  } else {
    if (TakeSign(rest, "-")) line.kind = Kind::kItem;
    line.key_indent = text.size() - rest.size();
    line.value = TakeScalar(rest);
    if (line.value && TakeSign(rest, ":")) {
      if (line.kind != Kind::kItem) line.kind = Kind::kMember;
      line.key = line.value;
      line.is_list = rest.starts_with('[');
      line.value = line.is_list ? TakeList(rest) : TakeScalar(rest);
    }
  }
  if (line.kind != Kind::kOther && TakeLineEnd(rest)) {
    line.size = text.size() - rest.size();
  }
  return line;
}

}  // namespace urlsieve::io
