#include "unpack/pdf.h"

#include <map>
#include <qpdf/Pipeline.hh>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFExc.hh>
#include <set>
#include <stdexcept>
#include <string>

#include "base/fork.h"
#include "base/search.h"
#include "base/status.h"
#include "base/words.h"
#include "unpack/pdf_strings.h"

namespace urlsieve::unpack {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr auto kForPassedOver = Findings::Reading::kForPassedOver;

absl::Status Damaged(std::string_view cause) {
  return absl::DataLossError(Concat("damaged PDF: ", cause));
}

// Runs `work`, and turns what qpdf throws into an error.
absl::Status Caught(absl::FunctionRef<void()> work) {
  try {
    work();
    return absl::OkStatus();
  } catch (const QPDFExc& error) {
    if (error.getErrorCode() == qpdf_e_password)
      return absl::PermissionDeniedError("it is encrypted");
    return Damaged(error.getMessageDetail());
  } catch (const std::runtime_error& error) {
    return Damaged(error.what());
  } catch (const std::logic_error& error) {
    return Damaged(error.what());
  }
}

// Takes what a stream decodes to, and stops the decoder at a limit.
class HoldingPipeline : public Pipeline {
 public:
  HoldingPipeline(Held& held, Budget& budget)
      : Pipeline("", nullptr), held_(held), budget_(budget) {}

  void write(const unsigned char* bytes, size_t size) override {
    constexpr size_t kBytesPerCheck = 64 << 10;  // Some write a byte at a time.
    status.Update(held_.Append({reinterpret_cast<const char*>(bytes), size}));
    unspent_ += size;
    if (unspent_ >= kBytesPerCheck) finish();
    if (!status.ok()) throw std::runtime_error("past a limit");
  }

  void finish() override {
    status.Update(budget_.SpendBytes(std::exchange(unspent_, 0)));
  }

  absl::Status status;

 private:
  Held& held_;
  Budget& budget_;
  size_t unspent_ = 0;
};

bool IsPicture(QPDFObjectHandle dictionary) {
  QPDFObjectHandle filter = dictionary.getKey("/Filter");
  return filter.isOrHasName("/DCTDecode") || filter.isOrHasName("/JPXDecode") ||
         filter.isOrHasName("/CCITTFaxDecode") ||
         filter.isOrHasName("/JBIG2Decode");
}

// Whether it is a table of objects or holds objects, which qpdf would decode
// by itself, with no limit.
bool IsStructural(QPDFObjectHandle dictionary) {
  return dictionary.hasKey("/First") || dictionary.hasKey("/W");
}

class PdfReader {
 public:
  PdfReader(std::string_view bytes, Opener& opener)
      : bytes_(bytes), opener_(opener) {}

  void Run() {
    absl::Status limit;
    ForEachRawStream([&](const QPDFObjectHandle& stream,
                         const QPDFObjectHandle& dictionary) {
      if (IsStructural(dictionary)) limit.Update(Measure(stream));
    });
    if (!limit.ok()) return opener_.findings.NoteUnread(limit);

    QPDF pdf;
    pdf.setSuppressWarnings(true);
    const absl::Status status = Caught([&] { ReadObjects(pdf); });
    if (!opener_.GoesOn()) return;
    opener_.findings.NoteUnread(status);
    if (status.ok() && !pdf.anyWarnings()) return;
    for (const QPDFExc& warning : pdf.getWarnings()) {
      if (HasPart(warning.getMessageDetail(), "loop detected")) {
        opener_.findings.NoteUnread(Damaged("it refers to itself, in a loop"));
      }
    }
    if (!absl::IsPermissionDenied(status) && !is_encrypted_) Salvage();
  }

 private:
  absl::Status Decode(QPDFObjectHandle stream, Held& decoded) {
    HoldingPipeline pipeline(decoded, opener_.budget);
    bool is_filtered = false;
    bool is_whole = false;
    const absl::Status status = Caught([&] {
      is_whole = stream.pipeStreamData(&pipeline, &is_filtered, 0,
                                       qpdf_dl_specialized);
    });
    URLSIEVE_TRY(pipeline.status);
    URLSIEVE_TRY(status);
    if (!is_whole) return Damaged("a stream cannot be decoded");
    return is_filtered || decoded.bytes().empty() || IsPicture(stream.getDict())
               ? absl::OkStatus()
               : Damaged("a stream has an unknown filter");
  }

  // Fails only for a limit.
  absl::Status Measure(const QPDFObjectHandle& stream) {
    Held decoded(opener_.budget);
    const absl::Status status = Decode(stream, decoded);
    return absl::IsResourceExhausted(status) ? status : absl::OkStatus();
  }

  void ReadObjects(QPDF& pdf) {
    pdf.processInputSource(PdfInput(bytes_, opener_.budget));
    is_encrypted_ = pdf.isEncrypted();
    // Encryption hid these from the first look.
    std::set<int> measured;
    for (const auto& [id, entry] : pdf.getXRefTable()) {
      if (!is_encrypted_ || entry.getType() != 2 ||
          !measured.insert(entry.getObjStreamNumber()).second)
        continue;
      QPDFObjectHandle stream =
          pdf.getObjectByID(entry.getObjStreamNumber(), 0);
      const absl::Status limit =
          stream.isStream() ? Measure(stream) : absl::OkStatus();
      if (!limit.ok()) return opener_.findings.NoteUnread(limit);
    }

    std::vector<QPDFObjectHandle> objects = pdf.getAllObjects();
    std::map<QPDFObjGen, std::string> file_names;
    PdfStrings strings;
    for (QPDFObjectHandle& object : objects) {
      strings.AddFrom(object);
      if (!object.isDictionary() || !object.getKey("/EF").isDictionary())
        continue;
      QPDFObjectHandle name =
          object.getKey(object.hasKey("/UF") ? "/UF" : "/F");
      if (name.isString())
        file_names[object.getKey("/EF").getKey("/F").getObjGen()] =
            name.getUTF8Value();
    }
    opener_.findings.Search(strings.text, strings.links);

    for (QPDFObjectHandle& object : objects) {
      if (!object.isStream() || IsPicture(object.getDict())) continue;
      if (!opener_.GoesOn()) return;
      Label label = {.file_name = file_names[object.getObjGen()]};
      label.step = label.file_name.empty()
                       ? Concat("object ", object.getObjectID())
                       : label.file_name;
      const absl::Status status = ReadStream(label, object, object.getDict());
      const Findings::Scope scope(opener_.findings, label.step);
      opener_.findings.NoteUnread(status);
    }
  }

  absl::Status ReadStream(const Label& label, const QPDFObjectHandle& stream,
                          QPDFObjectHandle dictionary) {
    Held decoded(opener_.budget);
    absl::Status status = Decode(stream, decoded);
    const std::string_view bytes = decoded.bytes();
    const bool is_syntax =
        IsStructural(dictionary) ||
        (!dictionary.hasKey("/Width") && HasPart(bytes, "BT") &&
         (HasPart(bytes, "Tj") || HasPart(bytes, "TJ")));
    const Findings::Scope reading(
        opener_.findings,
        is_syntax ? kForPassedOver : Findings::Reading::kFirst);
    if (is_syntax) {
      const Findings::Scope scope(opener_.findings, label.step);
      SearchSyntax(bytes);
    }
    const MayFork may_fork;
    opener_.Open(label, bytes);
    return status;
  }

  void SearchSyntax(std::string_view syntax) {
    PdfStrings strings;
    opener_.findings.NoteUnread(
        Caught([&] { strings.AddFrom(PdfInput(syntax, opener_.budget)); }));
    opener_.findings.Search(strings.text, strings.links);
  }

  // Viewers repair a file each in its own way, so all that it holds counts.
  void Salvage() {
    const Findings::Scope again(opener_.findings, kForPassedOver);
    for (std::string_view rest = bytes_; !rest.empty() && opener_.GoesOn();) {
      const size_t size = std::min(FindPart(rest, "obj"), rest.size());
      const std::string_view object = rest.substr(0, size);
      SearchSyntax(object.substr(0, FindPart(object, "stream")));
      rest.remove_prefix(std::min(size + 3, rest.size()));
    }
    ForEachRawStream([&](const QPDFObjectHandle& stream,
                         const QPDFObjectHandle& dictionary) {
      if (IsPicture(dictionary)) return;
      const absl::Status status =
          ReadStream({.step = "stream"}, stream, dictionary);
      if (absl::IsResourceExhausted(status))
        opener_.findings.NoteUnread(status);
    });
  }

  // Visits each stream by its keyword, whatever the table of objects says.
  void ForEachRawStream(
      absl::FunctionRef<void(const QPDFObjectHandle&, const QPDFObjectHandle&)>
          visit) {
    QPDF scratch;
    scratch.emptyPDF();
    scratch.setSuppressWarnings(true);
    QPDFObjectHandle stream = scratch.newStream();
    size_t end =
        0;  // Of the data, which streams with no end of their own share.
    for (size_t from = 0, at = 0;
         (at = FindPart(bytes_, "stream", from)) != kNone &&
         opener_.GoesOn();) {
      const std::string_view before = bytes_.substr(from, at - from);
      from = at + 6;
      const size_t object = before.rfind(" obj");
      if (before.ends_with("end") || object == kNone) continue;
      if (end < from)
        end = std::min(FindPart(bytes_, "endstream", from), bytes_.size());
      std::string_view data = bytes_.substr(from, end - from);
      TakeUntil(data, '\n');
      Caught([&] {
        QPDFObjectHandle dictionary = QPDFObjectHandle::parse(
            &scratch, std::string(Trim(before.substr(object + 4))));
        if (!dictionary.isDictionary()) return;
        stream.replaceStreamData(
            [data](Pipeline* out) {
              out->write(data.data(), data.size());
              out->finish();
            },
            dictionary.getKey("/Filter"), dictionary.getKey("/DecodeParms"));
        visit(stream, dictionary);
      }).IgnoreError();
      scratch.getWarnings();  // Forgets them.
    }
  }

  const std::string_view bytes_;
  Opener& opener_;
  bool is_encrypted_ = false;
};

}  // namespace

void ReadPdf(std::string_view bytes, Opener& opener) {
  const NoFork no_fork(NoFork::kLoad);  // qpdf decrypts with GnuTLS.
  PdfReader(bytes, opener).Run();
}

}  // namespace urlsieve::unpack
