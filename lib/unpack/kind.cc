#include "unpack/kind.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/search.h"
#include "base/strings.h"
#include "extract/packed.h"
#include "unpack/mail_header.h"
#include "unpack/office.h"

namespace urlsieve::unpack {
namespace {

using std::string_view_literals::operator""sv;

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kCompoundFileMagic =
    "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

bool HasAt(std::string_view bytes, size_t at, std::string_view magic) {
  return at < bytes.size() && bytes.substr(at).starts_with(magic);
}

Kind ArchiveKind(std::string_view head) {
  const std::string_view format = extract::FormatAtStart(head);
  if (format == "zip") return Kind::kZip;
  if (format == "gzip") return Kind::kGzip;
  if (IsOneOf(format, {"7z", "RAR", "CAB", "xar", "deb"}))
    return Kind::kOtherArchive;
  if (!format.empty() && format != "CHM") return Kind::kCompressed;
  if (HasAt(head, 257, "ustar\0"sv) || HasAt(head, 257, "ustar  \0"sv))
    return Kind::kTar;
  const bool is_cpio = head.starts_with("07070") && head.size() >= 512 &&
                       head.substr(0, 512).contains('\0');
  const bool is_lha = HasAt(head, 2, "-lh") && HasAt(head, 6, "-") &&
                      head.size() > 20 && static_cast<uint8_t>(head[20]) <= 3;
  if (is_cpio || is_lha || HasAt(head, 32768, "\1CD001"))
    return Kind::kOtherArchive;
  return head.starts_with(kCompoundFileMagic) ? Kind::kCompoundFile
                                              : Kind::kPlain;
}

std::string_view UnopenedFormat(std::string_view bytes) {
  if (extract::FormatAtStart(bytes) == "CHM") return "CHM";
  if (bytes.starts_with("\x78\x9F\x3E\x22")) return "TNEF (winmail.dat)";
  if (HasAt(bytes, 7, "**ACE**")) return "ACE";
  return bytes.starts_with("\x60\xEA") && HasAt(bytes, 10, "\2") ? "ARJ" : "";
}

bool IsEncrypted(const Label& label, std::string_view bytes) {
  // The object identifier of PKCS #7's signed data, which is not hidden.
  constexpr std::string_view kSigned = "\x2A\x86\x48\x86\xF7\x0D\x01\x07\x02";
  if (label.type.ends_with("pkcs7-mime"))
    return !HasPart(bytes.substr(0, 32), kSigned);
  if (label.file_name == "META-INF/manifest.xml")
    return HasPart(bytes, ":encryption-data");
  return Trim(bytes.substr(0, 256)).starts_with("-----BEGIN PGP MESSAGE-----");
}

}  // namespace

Kind KindOf(const Label& label, std::string_view head) {
  if (const Kind kind = ArchiveKind(head); kind != Kind::kPlain) return kind;
  if (IsOneOf(label.type,
              {"message/rfc822", "message/global", "text/rfc822-headers"})) {
    return Kind::kMail;
  }
  // A mail's text may well quote a header.
  const bool is_mail_text = label.type.starts_with("text/");
  if ((!is_mail_text || !label.file_name.empty()) && StartsMail(head)) {
    return head.starts_with("From ") ? Kind::kMailbox : Kind::kMail;
  }
  if (FindPdfHeader(label, head) != kNone) return Kind::kPdf;
  return is_mail_text || IsMarkup(label, head) || IsCalendar(head)
             ? Kind::kText
             : Kind::kPlain;
}

absl::Status CheckReadable(const Label& label, std::string_view bytes) {
  if (IsEncrypted(label, bytes))
    return absl::PermissionDeniedError("it is encrypted");
  if (bytes.starts_with(kCompoundFileMagic)) return CheckOfficeFile(bytes);
  const std::string_view format = UnopenedFormat(bytes);
  if (format.empty()) return absl::OkStatus();
  return absl::UnimplementedError(
      Concat("its format, ", format, ", cannot be opened"));
}

bool IsMarkup(const Label& label, std::string_view head) {
  if (label.type.ends_with("html") || label.type.ends_with("+xml") ||
      label.HasEnding(
          {"htm", "html", "shtm", "shtml", "xht", "xhtml", "hta", "svg"})) {
    return true;
  }
  if (head.starts_with("\xFF\xFE<\0"sv) || head.starts_with("\xFE\xFF\0<"sv))
    return true;
  head = head.substr(0, 4096);
  if (head.contains('\0')) return false;
  // A log or a program may hold a tag, but far from its start.
  const std::string_view text = Trim(head);
  if (text.size() > 1 && text[0] == '<' && !absl::ascii_isdigit(text[1]))
    return true;
  for (size_t at = head.find('<'); at != kNone; at = head.find('<', at + 1)) {
    static constexpr ByteSet kNameEnds(" \t\r\n/>");
    const std::string_view name = head.substr(at + 1, 8);
    if (IsOneOf(name.substr(0, kNameEnds.Find(name)),
                {"a", "base", "body", "div", "form", "html", "iframe", "img",
                 "meta", "script"})) {
      return true;
    }
  }
  return false;
}

bool IsCalendar(std::string_view head) {
  head = Trim(head.substr(0, 256));
  return IsOneOf(head.substr(0, 15), {"BEGIN:VCALENDAR"}) ||
         IsOneOf(head.substr(0, 11), {"BEGIN:VCARD"});
}

size_t FindPdfHeader(const Label& label, std::string_view head) {
  const bool is_declared =
      label.type.ends_with("pdf") || label.HasEnding({"pdf"});
  const size_t at = (is_declared ? head : head.substr(0, 8192)).find("%PDF-");
  if (at == kNone || at == 0 || is_declared) return at;
  // Other files mention the header, but no object follows it there.
  return HasPart(head.substr(at, 4096), " obj") ? at : kNone;
}

}  // namespace urlsieve::unpack
