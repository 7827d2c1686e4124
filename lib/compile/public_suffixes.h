#ifndef URLSIEVE_COMPILE_PUBLIC_SUFFIXES_H_
#define URLSIEVE_COMPILE_PUBLIC_SUFFIXES_H_

#include <libpsl.h>

#include <memory>
#include <string_view>

namespace urlsieve {

// The newest Public Suffix List that libpsl can find on this machine.
class PublicSuffixes {
 public:
  PublicSuffixes();

  // `host` is canonical, and not an address.
  bool Contains(std::string_view host) const;

 private:
  std::unique_ptr<psl_ctx_t, void (*)(psl_ctx_t*)> list_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_PUBLIC_SUFFIXES_H_
