#ifndef URLSIEVE_UNPACK_LABEL_H_
#define URLSIEVE_UNPACK_LABEL_H_

#include <string>
#include <string_view>

#include "base/words.h"

namespace urlsieve::unpack {

// What a container says of one of its parts. None of it need be true.
struct Label {
  bool HasEnding(std::initializer_list<std::string_view> endings) const {
    const size_t dot = file_name.rfind('.');
    return dot != file_name.npos &&
           IsOneOf(std::string_view(file_name).substr(dot + 1), endings);
  }

  std::string step = {};  // In the way to a finding. Empty adds none.
  std::string file_name = {};

  // The rest are from mail.
  std::string type = {};  // Such as "text/html", in lower case.
  std::string charset = {};
  bool joins_lines = false;  // "format=flowed; delsp=yes".
};

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_LABEL_H_
