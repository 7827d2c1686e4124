#include "urlsieve/remote.h"

#include <span>

#include "c_api/handles.h"

namespace {

using urlsieve::c_api::OrEmpty;

urlsieve::RemoteOptions RemoteOptionsOf(const urlsieve_remote_options& given) {
  urlsieve::RemoteOptions options;
  options.ca_file = OrEmpty(given.ca_file);
  for (const char* header : std::span(given.headers, given.header_count)) {
    options.headers.emplace_back(OrEmpty(header));
  }
  const auto set = []<typename T>(T& option, uint64_t value) {
    if (value != 0) option = T(value);
  };
  set(options.timeout, given.timeout_ms);
  set(options.download_timeout, given.download_timeout_ms);
  set(options.poll_interval, given.poll_interval_ms);
  set(options.cache_bytes, given.cache_bytes);
  set(options.max_download_bytes, given.max_download_bytes);
  return options;
}

}  // namespace

urlsieve_error* urlsieve_screener_open_remote(
    const char* url, const urlsieve_remote_options* remote,
    const urlsieve_screener_options* options, urlsieve_screener** screener) {
  namespace c_api = urlsieve::c_api;
  const auto given = remote == nullptr ? urlsieve_remote_options() : *remote;
  const auto make = [&] {
    return urlsieve::OpenRemote(url, RemoteOptionsOf(given),
                                c_api::OptionsOf(options));
  };
  return c_api::Create(screener, make, url,
                       c_api::IsArray(given.headers, given.header_count));
}
