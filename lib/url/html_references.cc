#include "url/html_references.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "base/utf8.h"

namespace urlsieve::url {
namespace {

struct Name {
  std::string_view name;
  std::string_view text;
};

// The HTML Standard's names for ASCII, for the letters of Latin-1, for the
// invisible characters that hosts ignore, and for what often follows a link.
constexpr Name kNames[] = {
    {"AElig", "Æ"},      {"AMP", "&"},
    {"Aacute", "Á"},     {"Acirc", "Â"},
    {"Agrave", "À"},     {"Aring", "Å"},
    {"Atilde", "Ã"},     {"Auml", "Ä"},
    {"Ccedil", "Ç"},     {"DiacriticalGrave", "`"},
    {"ETH", "Ð"},        {"Eacute", "É"},
    {"Ecirc", "Ê"},      {"Egrave", "È"},
    {"Euml", "Ë"},       {"GT", ">"},
    {"Hat", "^"},        {"Iacute", "Í"},
    {"Icirc", "Î"},      {"Igrave", "Ì"},
    {"Iuml", "Ï"},       {"LT", "<"},
    {"NewLine", "\n"},   {"NoBreak", "\u2060"},
    {"Ntilde", "Ñ"},     {"Oacute", "Ó"},
    {"Ocirc", "Ô"},      {"Ograve", "Ò"},
    {"Oslash", "Ø"},     {"Otilde", "Õ"},
    {"Ouml", "Ö"},       {"QUOT", "\""},
    {"THORN", "Þ"},      {"Tab", "\t"},
    {"Uacute", "Ú"},     {"Ucirc", "Û"},
    {"Ugrave", "Ù"},     {"UnderBar", "_"},
    {"Uuml", "Ü"},       {"VerticalLine", "|"},
    {"Yacute", "Ý"},     {"ZeroWidthSpace", "\u200B"},
    {"aacute", "á"},     {"acirc", "â"},
    {"aelig", "æ"},      {"agrave", "à"},
    {"amp", "&"},        {"apos", "'"},
    {"aring", "å"},      {"ast", "*"},
    {"atilde", "ã"},     {"auml", "ä"},
    {"bsol", "\\"},      {"ccedil", "ç"},
    {"colon", ":"},      {"comma", ","},
    {"commat", "@"},     {"divide", "÷"},
    {"dollar", "$"},     {"eacute", "é"},
    {"ecirc", "ê"},      {"egrave", "è"},
    {"equals", "="},     {"eth", "ð"},
    {"euml", "ë"},       {"excl", "!"},
    {"fjlig", "fj"},     {"grave", "`"},
    {"gt", ">"},         {"hellip", "\u2026"},
    {"iacute", "í"},     {"icirc", "î"},
    {"igrave", "ì"},     {"iuml", "ï"},
    {"laquo", "\u00AB"}, {"lbrace", "{"},
    {"lbrack", "["},     {"lcub", "{"},
    {"ldquo", "\u201C"}, {"lowbar", "_"},
    {"lpar", "("},       {"lsqb", "["},
    {"lsquo", "\u2018"}, {"lt", "<"},
    {"mdash", "\u2014"}, {"midast", "*"},
    {"mldr", "\u2026"},  {"nbsp", "\u00A0"},
    {"ndash", "\u2013"}, {"ntilde", "ñ"},
    {"num", "#"},        {"oacute", "ó"},
    {"ocirc", "ô"},      {"ograve", "ò"},
    {"oslash", "ø"},     {"otilde", "õ"},
    {"ouml", "ö"},       {"percnt", "%"},
    {"period", "."},     {"plus", "+"},
    {"quest", "?"},      {"quot", "\""},
    {"raquo", "\u00BB"}, {"rbrace", "}"},
    {"rbrack", "]"},     {"rcub", "}"},
    {"rdquo", "\u201D"}, {"rdquor", "\u201D"},
    {"rpar", ")"},       {"rsqb", "]"},
    {"rsquo", "\u2019"}, {"rsquor", "\u2019"},
    {"semi", ";"},       {"shy", "\u00AD"},
    {"sol", "/"},        {"szlig", "ß"},
    {"thorn", "þ"},      {"times", "×"},
    {"uacute", "ú"},     {"ucirc", "û"},
    {"ugrave", "ù"},     {"uuml", "ü"},
    {"verbar", "|"},     {"vert", "|"},
    {"yacute", "ý"},     {"yuml", "ÿ"},
    {"zwj", "\u200D"},   {"zwnj", "\u200C"},
};
static_assert(std::ranges::is_sorted(kNames, {}, &Name::name));

// What the numbers from 128 to 159 stand for: the characters of Windows-1252.
constexpr std::u16string_view kWindows1252 =
    u"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
static_assert(kWindows1252.size() == 32);

// Browsers take any number of leading zeros, and do without the semicolon.
size_t DecodeNumber(std::string_view text, std::string& out) {
  const bool hex = text.starts_with("&#x") || text.starts_with("&#X");
  const char* const digits = text.data() + (hex ? 3 : 2);
  uint32_t code = UINT32_MAX;  // Stays so on overflow.
  const char* const end =
      std::from_chars(digits, text.data() + text.size(), code, hex ? 16 : 10)
          .ptr;
  if (end == digits) return 0;
  if (code - 128 < kWindows1252.size()) code = kWindows1252[code - 128];
  AppendUtf8(code == 0 ? 0xFFFD : code, out);
  const size_t length = end - text.data();
  return length + (text.substr(length).starts_with(';') ? 1 : 0);
}

size_t DecodeName(std::string_view text, std::string& out) {
  size_t end = 1;
  while (end < text.size() && absl::ascii_isalpha(text[end])) ++end;
  if (!text.substr(end).starts_with(';')) return 0;
  const std::string_view name = text.substr(1, end - 1);
  const Name* found = std::ranges::lower_bound(kNames, name, {}, &Name::name);
  if (found == std::end(kNames) || found->name != name) return 0;
  out += found->text;
  return end + 1;
}

}  // namespace

size_t DecodeHtmlReference(std::string_view text, std::string& out) {
  return text.starts_with("&#") ? DecodeNumber(text, out)
                                : DecodeName(text, out);
}

std::string DecodeHtmlReferences(std::string_view text) {
  std::string decoded;
  for (size_t at = text.find('&'); at != text.npos; at = text.find('&')) {
    decoded += text.substr(0, at);
    const size_t length = DecodeHtmlReference(text.substr(at), decoded);
    if (length == 0) decoded += '&';
    text.remove_prefix(at + std::max<size_t>(length, 1));
  }
  return decoded += text;
}

}  // namespace urlsieve::url
