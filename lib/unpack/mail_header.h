// The header of a mail or of one of its parts. Only this and the transfer
// encodings are left to GMime: its parser has no limits, builds all parts
// before it gives one, and does not say which bytes it passed over.
#ifndef URLSIEVE_UNPACK_MAIL_HEADER_H_
#define URLSIEVE_UNPACK_MAIL_HEADER_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "unpack/budget.h"
#include "unpack/label.h"

namespace urlsieve::unpack {

// Whether `head` starts as a mail does.
bool StartsMail(std::string_view head);

struct MailHeader {
  // `entity` is a mail or a part, with its body.
  explicit MailHeader(std::string_view entity);

  // Whether the body needs Decode().
  bool is_encoded() const;

  // Undoes the transfer encoding. What does not fit `decoded` is left out.
  absl::Status Decode(Held& decoded) const;

  // Whether a program could read more in the body than Decode() gives.
  bool IsIrregular() const;

  std::string_view fields;
  std::string_view stray;  // From a line that is no field, to the empty line.
  std::string_view body;

  Label label;  // With no step, and no type if none is given.
  std::string boundary;
  std::string encoded_subject;  // Decoded, if it had encoded words.

 private:
  void TakeField(std::string_view name, std::string_view raw);

  int encoding_ = 0;  // A GMimeContentEncoding.
  bool has_encoding_ = false;
  bool has_repeats_ = false;
};

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_MAIL_HEADER_H_
