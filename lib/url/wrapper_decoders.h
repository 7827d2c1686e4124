// The wrappers whose links take more than a form to describe.
#ifndef URLSIEVE_URL_WRAPPER_DECODERS_H_
#define URLSIEVE_URL_WRAPPER_DECODERS_H_

#include <string>
#include <string_view>
#include <vector>

namespace urlsieve::url {

struct WrappedUrl {
  // The raw values of a parameter.
  std::vector<std::string_view> Values(std::string_view name) const;

  std::string_view host;  // These two are canonical.
  std::string_view path;
  std::string_view raw_tail;
  std::string_view raw_query;
};

// Each appends the links that `link` wraps.
using Targets = std::vector<std::string>;
void UnwrapAmpCache(const WrappedUrl& link, Targets& targets);
void UnwrapCheckPoint(const WrappedUrl& link, Targets& targets);
void UnwrapGoogle(const WrappedUrl& link, Targets& targets);
void UnwrapGoogleTranslate(const WrappedUrl& link, Targets& targets);
void UnwrapProofpoint(const WrappedUrl& link, Targets& targets);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_WRAPPER_DECODERS_H_
