#ifndef URLSIEVE_URL_IDNA_H_
#define URLSIEVE_URL_IDNA_H_

#include <optional>
#include <string>
#include <string_view>

namespace urlsieve::url {

// Maps one UTF-8 label by nontransitional UTS #46, and to Punycode unless that
// leaves it ASCII. Checks no hyphens, joiners or direction. Gives nothing for a
// label that no browser could look up.
std::optional<std::string> LabelToAscii(std::string_view label);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_IDNA_H_
