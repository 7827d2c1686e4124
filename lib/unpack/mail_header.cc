#include "unpack/mail_header.h"

#include <gmime/gmime.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/fork.h"
#include "base/words.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::unpack {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kMaxValueBytes = 16 << 10;

constexpr ByteSet kBase64Text(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/\r\n");
constexpr ByteSet kPadding("=\r\n \t");

// Lives while GMime is in use, since GLib takes locks.
class UsingGmime {
 public:
  UsingGmime() {
    [[maybe_unused]] static const bool kIsReady = [] {
      // GPGME, which it starts, would have the whole process ignore SIGPIPE.
      struct sigaction before = {};
      sigaction(SIGPIPE, nullptr, &before);
      g_mime_init();
      return sigaction(SIGPIPE, &before, nullptr) == 0;
    }();
  }

 private:
  NoFork no_fork_{NoFork::kLoad};
};

template <typename T>
using Object =
    std::unique_ptr<T, decltype([](T* object) { g_object_unref(object); })>;

std::string OrEmpty(const char* text) { return text == nullptr ? "" : text; }

// The name of the field that `line` starts, if it starts one.
std::string_view FieldName(std::string_view line) {
  size_t size = 0;
  while (size < line.size() && absl::ascii_isgraph(line[size]) &&
         line[size] != ':')
    ++size;
  const std::string_view rest = line.substr(size);
  return rest.substr(kBlanks.Span(rest)).starts_with(':') ? line.substr(0, size)
                                                          : "";
}

// Takes a line and those that continue it.
std::string_view TakeFoldedLine(std::string_view& rest) {
  size_t end = rest.find('\n');
  while (end != kNone && end + 1 < rest.size() && kBlanks.Has(rest[end + 1])) {
    end = rest.find('\n', end + 1);
  }
  const std::string_view line = rest.substr(0, end);
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return line;
}

bool StartsEmptyLine(std::string_view text) {
  return text.empty() || text.starts_with('\n') || text.starts_with("\r\n");
}

absl::Status DecodePiece(GMimeContentEncoding encoding, std::string_view piece,
                         Held& decoded) {
  constexpr size_t kStep = 32 << 10;
  GMimeEncoding state;
  g_mime_encoding_init_decode(&state, encoding);
  std::string out(g_mime_encoding_outlen(&state, std::min(kStep, piece.size())),
                  0);
  for (size_t at = 0; at < piece.size(); at += kStep) {
    const std::string_view step = piece.substr(at, kStep);
    const size_t size =
        g_mime_encoding_step(&state, step.data(), step.size(), out.data());
    URLSIEVE_TRY(decoded.Append({out.data(), size}));
  }
  return absl::OkStatus();
}

}  // namespace

bool StartsMail(std::string_view head) {
  head = Trim(head.substr(0, 64 << 10));
  if (head.starts_with("From ")) TakeUntil(head, '\n');
  int fields = 0;
  bool has_known = false;
  while (!StartsEmptyLine(head)) {
    const std::string_view name = FieldName(TakeFoldedLine(head));
    if (name.empty()) return false;
    if (IsOneOf(name, {"Content-Type", "Content-Transfer-Encoding",
                       "MIME-Version", "Received"}))
      return true;
    has_known |= IsOneOf(name, {"From", "To", "Subject", "Return-Path",
                                "Delivered-To", "Message-ID"});
    if (++fields > 1 && has_known) return true;
  }
  return false;
}

MailHeader::MailHeader(std::string_view entity) {
  std::string_view rest = entity;
  size_t fields_size = kNone;
  while (!StartsEmptyLine(rest)) {
    const size_t at = entity.size() - rest.size();
    const std::string_view line = TakeFoldedLine(rest);
    if (const std::string_view name = FieldName(line); !name.empty()) {
      TakeField(name, line.substr(line.find(':') + 1, kMaxValueBytes));
    } else if (at > 0 || !line.starts_with("From ")) {
      fields_size = std::min(fields_size, at);
    }
  }
  const std::string_view all = entity.substr(0, entity.size() - rest.size());
  fields = all.substr(0, fields_size);
  stray = all.substr(fields.size());
  TakeUntil(rest, '\n');
  body = rest;
}

void MailHeader::TakeField(std::string_view name, std::string_view raw) {
  const bool is_encoded_subject =
      IsOneOf(name, {"Subject"}) && raw.contains("=?");
  if (!is_encoded_subject &&
      !IsOneOf(name, {"Content-Type", "Content-Disposition",
                      "Content-Transfer-Encoding"})) {
    return;
  }
  std::string value(Trim(raw));
  std::erase_if(value, [](char c) { return c == '\r' || c == '\n' || c == 0; });
  const UsingGmime gmime;
  if (is_encoded_subject) {
    if (!encoded_subject.empty()) return;
    const std::unique_ptr<char, void (*)(void*)> text(
        g_mime_utils_header_decode_text(nullptr, value.c_str()), g_free);
    encoded_subject = text.get();
  } else if (IsOneOf(name, {"Content-Transfer-Encoding"})) {
    has_repeats_ |= std::exchange(has_encoding_, true);
    value.resize(std::min(value.size(), value.find_first_of(" \t;(")));
    if (!is_encoded())
      encoding_ = g_mime_content_encoding_from_string(value.c_str());
  } else if (IsOneOf(name, {"Content-Disposition"})) {
    if (!value.contains('=')) return;
    const Object<GMimeContentDisposition> disposition(
        g_mime_content_disposition_parse(nullptr, value.c_str()));
    const char* const file_name =
        g_mime_content_disposition_get_parameter(disposition.get(), "filename");
    if (file_name != nullptr) label.file_name = file_name;
  } else if (!label.type.empty()) {
    has_repeats_ = true;
  } else {
    const Object<GMimeContentType> type(
        g_mime_content_type_parse(nullptr, value.c_str()));
    const auto parameter = [&type](const char* key) {
      return OrEmpty(g_mime_content_type_get_parameter(type.get(), key));
    };
    label.type = absl::AsciiStrToLower(
        OrEmpty(g_mime_content_type_get_media_type(type.get())) + "/" +
        OrEmpty(g_mime_content_type_get_media_subtype(type.get())));
    // RFC 2045 has what is not a type read as text.
    if (!value.contains('/')) label.type = "text/plain";
    if (label.file_name.empty()) label.file_name = parameter("name");
    label.charset = parameter("charset");
    label.joins_lines = IsOneOf(parameter("format"), {"flowed"}) &&
                        IsOneOf(parameter("delsp"), {"yes"});
    boundary = parameter("boundary");
  }
}

bool MailHeader::is_encoded() const {
  return encoding_ == GMIME_CONTENT_ENCODING_BASE64 ||
         encoding_ == GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE ||
         encoding_ == GMIME_CONTENT_ENCODING_UUENCODE;
}

absl::Status MailHeader::Decode(Held& decoded) const {
  const auto encoding = static_cast<GMimeContentEncoding>(encoding_);
  std::string_view rest = body;
  if (encoding == GMIME_CONTENT_ENCODING_UUENCODE && rest.contains("begin ")) {
    rest.remove_prefix(rest.find("begin "));
    TakeUntil(rest, '\n');
  }
  if (encoding != GMIME_CONTENT_ENCODING_BASE64)
    return DecodePiece(encoding, rest, decoded);
  // Mail programs read on after padding, and do without it at the end.
  while (!rest.empty()) {
    std::string piece(TakeUntil(rest, '='));
    rest.remove_prefix(kPadding.Span(rest));
    URLSIEVE_TRY(DecodePiece(encoding, piece += "==", decoded));
  }
  return absl::OkStatus();
}

bool MailHeader::IsIrregular() const {
  if (has_repeats_ || encoding_ == GMIME_CONTENT_ENCODING_UUENCODE) return true;
  if (encoding_ != GMIME_CONTENT_ENCODING_BASE64) return false;
  const std::string_view rest = body.substr(kBase64Text.Span(body));
  return kPadding.Span(rest) < rest.size();
}

}  // namespace urlsieve::unpack
