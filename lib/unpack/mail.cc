#include "unpack/mail.h"

#include <string>

#include "base/search.h"
#include "base/strings.h"
#include "base/words.h"
#include "unpack/mail_header.h"
#include "unpack/text.h"

namespace urlsieve::unpack {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr auto kForPassedOver = Findings::Reading::kForPassedOver;

struct Delimiter {
  size_t begin = kNone;  // Of the line break before it.
  size_t end = kNone;    // After its own.
  bool closes = false;
};

// `mark` is "--" and the boundary.
Delimiter FindDelimiter(std::string_view body, std::string_view mark) {
  for (size_t at = 0; (at = FindPart(body, mark, at)) != kNone;) {
    std::string_view rest = body.substr(at + mark.size());
    std::string_view line = TakeUntil(rest, '\n');
    std::string_view before = body.substr(0, at);
    at = body.size() - rest.size();
    const bool closes = ConsumePrefix(line, "--");
    if ((before.empty() || ConsumeSuffix(before, "\n")) && Trim(line).empty()) {
      ConsumeSuffix(before, "\r");
      return {before.size(), at, closes};
    }
  }
  return {};
}

class MailReader {
 public:
  MailReader(std::string_view message, Opener& opener)
      : message_(message), opener_(opener) {}

  void ReadEntity(std::string_view entity, std::string_view default_type) {
    MailHeader header(entity);
    if (header.label.type.empty()) header.label.type = default_type;
    // What looks packed here is a gateway's note to itself.
    opener_.findings.Search(header.fields, {}, OffsetOf(header.fields));
    if (!header.encoded_subject.empty()) {
      const Findings::Scope scope(opener_.findings, "subject");
      opener_.findings.SearchAgain(kForPassedOver, header.encoded_subject);
    }
    ReadLooseText("header", header.stray);
    if (!header.is_encoded()) return ReadBody(header, header.body);

    Held decoded(opener_.budget);
    const absl::Status status = header.Decode(decoded);
    opener_.findings.NoteUnread(status);
    ReadBody(header, decoded.bytes());
    if (!status.ok() || header.IsIrregular()) {
      const Findings::Scope scope(opener_.findings, header.label.step);
      opener_.findings.SearchAgain(
          kForPassedOver, header.body,
          LinksOf({.type = "text/plain"}, header.body, opener_));
    }
  }

 private:
  // Zero within a decoded body.
  uint64_t OffsetOf(std::string_view bytes) const {
    const uint64_t offset = reinterpret_cast<uintptr_t>(bytes.data()) -
                            reinterpret_cast<uintptr_t>(message_.data());
    return offset < message_.size() ? offset : 0;
  }

  void ReadBody(MailHeader& header, std::string_view body) {
    Label& label = header.label;
    if (label.type.starts_with("multipart/")) {
      const std::string mark = Concat("--", Trim(header.boundary));
      if (FindDelimiter(body, mark).end != kNone) {
        const bool is_digest = label.type == "multipart/digest";
        const auto read = [&] {
          ReadParts(body, mark, is_digest ? "message/rfc822" : "text/plain");
        };
        if (!opener_.Enter(read))
          opener_.findings.Search(body, {}, OffsetOf(body));
        return;
      }
      label.type = "text/plain";
    }
    ++parts_;
    label.step =
        label.file_name.empty() ? Concat("part ", parts_) : label.file_name;
    opener_.Open(label, body);
  }

  void ReadParts(std::string_view rest, std::string_view mark,
                 std::string_view default_type) {
    const char* loose_step = "preamble";  // Null within a part.
    while (opener_.GoesOn()) {
      const Delimiter next = FindDelimiter(rest, mark);
      if (loose_step != nullptr) {
        ReadLooseText(loose_step, rest.substr(0, next.begin));
      } else {
        ReadEntity(rest.substr(0, next.begin), default_type);
      }
      if (next.end == kNone) return;
      loose_step = next.closes ? "epilogue" : nullptr;
      rest.remove_prefix(next.end);
    }
    opener_.findings.Search(rest, {}, OffsetOf(rest));
  }

  // Text that belongs to no part.
  void ReadLooseText(const char* step, std::string_view text) {
    if (!Trim(text).empty())
      opener_.Open({.step = step, .type = "text/plain"}, text);
  }

  const std::string_view message_;
  Opener& opener_;
  size_t parts_ = 0;
};

}  // namespace

void ReadMail(std::string_view message, Opener& opener) {
  // An editor may have put a byte-order mark or an empty line before it.
  const size_t start =
      StartsMail(message) ? Trim(message).data() - message.data() : 0;
  MailReader(message, opener).ReadEntity(message.substr(start), "text/plain");
}

}  // namespace urlsieve::unpack
