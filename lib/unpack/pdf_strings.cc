#include "unpack/pdf_strings.h"

#include <qpdf/Buffer.hh>
#include <qpdf/BufferInputSource.hh>
#include <qpdf/QPDFTokenizer.hh>

#include "base/words.h"
#include "unpack/html_links.h"

namespace urlsieve::unpack {
namespace {

class BudgetedInput : public BufferInputSource {
 public:
  // qpdf takes the buffer, and does not write to its bytes.
  BudgetedInput(std::string_view bytes, Budget& budget)
      : BufferInputSource("",
                          new Buffer(reinterpret_cast<unsigned char*>(
                                         const_cast<char*>(bytes.data())),
                                     bytes.size()),
                          true),
        budget_(budget) {}

  size_t read(char* out, size_t size) override {
    if (++reads_ % 4096 == 0) budget_.CheckTime().IgnoreError();
    if (!budget_.status().ok()) seek(0, SEEK_END);
    return BufferInputSource::read(out, size);
  }

 private:
  Budget& budget_;
  size_t reads_ = 0;
};

std::string Utf8Of(const std::string& bytes) {
  return QPDFObjectHandle::newString(bytes).getUTF8Value();
}

}  // namespace

std::shared_ptr<InputSource> PdfInput(std::string_view bytes, Budget& budget) {
  return std::make_shared<BudgetedInput>(bytes, budget);
}

// Viewers take a target for UTF-8, unless it is marked as UTF-16.
void PdfStrings::AddTarget(const std::string& bytes) {
  const std::string target =
      bytes.starts_with("\xFE\xFF") ? Utf8Of(bytes) : bytes;
  Link link = {.begin = text.size(), .readings = ResolveLink(Trim(target), "")};
  text += target;
  link.host_end = text.size();
  text += '\n';
  if (!link.readings.empty()) links.push_back(std::move(link));
}

void PdfStrings::AddFrom(QPDFObjectHandle object) {
  if (object.isString()) {
    text.append(object.getUTF8Value()) += '\n';
  } else if (object.isStream()) {
    AddFrom(object.getDict());
  } else if (object.isArray()) {
    for (const QPDFObjectHandle& item : object.aitems()) {
      if (!item.isIndirect()) AddFrom(item);
    }
  } else if (object.isDictionary()) {
    for (auto [key, value] : object.getDictAsMap()) {
      if (key == "/URI" && value.isString()) {
        AddTarget(value.getStringValue());
      } else if (!value.isIndirect()) {
        AddFrom(value);
      }
    }
  }
}

void PdfStrings::AddFrom(const std::shared_ptr<InputSource>& syntax) {
  QPDFTokenizer tokenizer;
  tokenizer.allowEOF();
  std::string shown;
  for (bool is_target = false;;) {
    const QPDFTokenizer::Token token =
        tokenizer.readToken(syntax, "", /*allow_bad=*/true);
    const QPDFTokenizer::token_type_e type = token.getType();
    if (type == QPDFTokenizer::tt_string) {
      if (is_target) {
        AddTarget(token.getValue());
      } else {
        shown += token.getValue();
      }
    } else if (!shown.empty() && type != QPDFTokenizer::tt_integer &&
               type != QPDFTokenizer::tt_real) {
      text.append(Utf8Of(shown)) += '\n';
      shown.clear();
    }
    if (type == QPDFTokenizer::tt_eof) return;
    is_target = type == QPDFTokenizer::tt_name && token.getValue() == "/URI";
  }
}

}  // namespace urlsieve::unpack
