#include "compile/public_suffixes.h"

#include <string>

namespace urlsieve {

PublicSuffixes::PublicSuffixes() : list_(psl_latest(nullptr), psl_free) {}

bool PublicSuffixes::Contains(std::string_view host) const {
  return psl_is_public_suffix(list_.get(), std::string(host).c_str()) != 0;
}

}  // namespace urlsieve
