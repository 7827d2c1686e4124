#include "urlsieve/scanner.h"

#include <string>
#include <utility>

#include "c_api/handles.h"
#include "c_api/result_view.h"

using urlsieve::Scanner;

struct urlsieve_scanner {
  Scanner scanner;
  bool interrupted = false;  // By an exception, so findings may have been lost.
};

namespace {

template <typename Step, typename... Arguments>
urlsieve_error* Advance(urlsieve_scanner* handle, const Step& step,
                        Arguments... required) {
  const auto work = [&] {
    if (std::exchange(handle->interrupted, true)) {
      return absl::FailedPreconditionError("this scanner has failed before");
    }
    step(handle->scanner);
    handle->interrupted = false;
    return absl::OkStatus();
  };
  return urlsieve::c_api::Guard(work, handle, required...);
}

}  // namespace

urlsieve_error* urlsieve_scanner_new(const urlsieve_screener* screener,
                                     bool report_clean,
                                     urlsieve_callback callback, void* context,
                                     urlsieve_scanner** scanner) {
  const auto relay = [callback, context](const urlsieve::Finding& found) {
    urlsieve::c_api::ResultView view;
    const std::string encoding = urlsieve::EncodingName(found.encodings);
    const urlsieve_finding finding = {{found.url.data(), found.url.size()},
                                      found.offset,
                                      encoding.c_str(),
                                      view.Of(found.result)};
    return callback(&finding, context);
  };
  const auto make = [&]() -> absl::StatusOr<Scanner> {
    return Scanner(screener->screener, relay, {.report_clean = report_clean});
  };
  return urlsieve::c_api::Create(scanner, make, screener, callback);
}

void urlsieve_scanner_free(urlsieve_scanner* scanner) { delete scanner; }

urlsieve_error* urlsieve_scanner_feed(urlsieve_scanner* scanner,
                                      const void* bytes, size_t size) {
  const auto step = [&](Scanner& running) {
    running.Feed({static_cast<const char*>(bytes), size});
  };
  return Advance(scanner, step, urlsieve::c_api::IsArray(bytes, size));
}

urlsieve_error* urlsieve_scanner_finish(urlsieve_scanner* scanner,
                                        urlsieve_scan_summary* summary) {
  return Advance(scanner, [&](Scanner& running) {
    const auto [urls, stopped, packed_format] = running.Finish();
    if (summary == nullptr) return;
    *summary = {urls, stopped, urlsieve::c_api::OrEmpty(packed_format.data())};
  });
}
