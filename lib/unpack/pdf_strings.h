#ifndef URLSIEVE_UNPACK_PDF_STRINGS_H_
#define URLSIEVE_UNPACK_PDF_STRINGS_H_

#include <memory>
#include <qpdf/InputSource.hh>
#include <qpdf/QPDFObjectHandle.hh>
#include <string>
#include <string_view>

#include "unpack/budget.h"
#include "unpack/links.h"

namespace urlsieve::unpack {

// Bytes for qpdf to read. They end early once the budget is spent, which stops
// whatever it is doing with them.
std::shared_ptr<InputSource> PdfInput(std::string_view bytes, Budget& budget);

// Gathers the strings of a PDF, decoded, a line for each.
struct PdfStrings {
  // Those within an object, but not in the objects that it refers to.
  void AddFrom(QPDFObjectHandle object);

  // Those in any PDF syntax. Pieces that a page shows in a row are joined.
  void AddFrom(const std::shared_ptr<InputSource>& syntax);

  std::string text;
  Links links;  // The targets of link actions.

 private:
  void AddTarget(const std::string& bytes);
};

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_PDF_STRINGS_H_
