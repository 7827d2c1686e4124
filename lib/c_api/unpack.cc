#include "urlsieve/unpack.h"

#include "base/status.h"
#include "c_api/handles.h"
#include "c_api/relay.h"

struct urlsieve_unpacking_scanner {
  struct Contents {
    urlsieve::UnpackingScanner scanner;
    decltype(urlsieve_unpack_options::on_unread) on_unread;
    void* context;
  } contents;
};

namespace {

urlsieve::UnpackOptions OptionsOf(const urlsieve_unpack_options& given) {
  urlsieve::UnpackOptions options = {.report_clean = given.report_clean};
  urlsieve::UnpackLimits& limits = options.limits;
  if (given.max_depth != 0) limits.depth = given.max_depth;
  if (given.max_parts != 0) limits.parts = given.max_parts;
  if (given.max_ratio != 0) limits.ratio = given.max_ratio;
  if (given.max_held_bytes != 0) limits.held_bytes = given.max_held_bytes;
  if (given.max_time_ms != 0)
    limits.time = std::chrono::milliseconds(
        std::min<uint64_t>(given.max_time_ms, INT64_MAX));
  return options;
}

}  // namespace

urlsieve_error* urlsieve_unpacking_scanner_new(
    const urlsieve_screener* screener, const urlsieve_unpack_options* options,
    urlsieve_callback callback, void* context,
    urlsieve_unpacking_scanner** scanner) {
  using Contents = urlsieve_unpacking_scanner::Contents;
  const auto make = [&]() -> absl::StatusOr<Contents> {
    URLSIEVE_ASSIGN(const auto given, urlsieve::c_api::Given(options));
    return Contents{
        {screener->screener, urlsieve::c_api::Relay(callback, context),
         OptionsOf(given)},
        given.on_unread,
        context};
  };
  return urlsieve::c_api::Create(scanner, make, screener, callback);
}

void urlsieve_unpacking_scanner_free(urlsieve_unpacking_scanner* scanner) {
  delete scanner;
}

urlsieve_error* urlsieve_unpacking_scanner_scan(
    urlsieve_unpacking_scanner* scanner, const void* bytes, size_t size,
    const char* name, urlsieve_scan_summary* summary) {
  const auto work = [&] {
    auto& [unpacking, on_unread, context] = scanner->contents;
    const urlsieve::UnpackSummary outcome =
        unpacking.Scan(std::string_view(static_cast<const char*>(bytes), size),
                       urlsieve::c_api::OrEmpty(name));
    if (summary != nullptr) *summary = {outcome.urls, outcome.stopped, "", {}};
    absl::Status first;
    for (const auto& [part, cause] : outcome.unread) {
      first.Update(part.empty() ? cause : urlsieve::About(part, cause));
      if (on_unread == nullptr) continue;
      urlsieve_error* const error = urlsieve::c_api::NewError(cause);
      on_unread({part.data(), part.size()}, error, context);
      urlsieve_error_free(error);
    }
    return first;
  };
  return urlsieve::c_api::Guard(work, scanner,
                                urlsieve::c_api::IsArray(bytes, size));
}
