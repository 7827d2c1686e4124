#include "urlsieve/scanner.h"

#include "c_api/handles.h"
#include "c_api/relay.h"

using urlsieve::Scanner;

struct urlsieve_scanner {
  Scanner scanner;
};

urlsieve_error* urlsieve_scanner_new(const urlsieve_screener* screener,
                                     bool report_clean,
                                     urlsieve_callback callback, void* context,
                                     urlsieve_scanner** scanner) {
  const auto make = [&]() -> absl::StatusOr<Scanner> {
    return Scanner(screener->screener,
                   urlsieve::c_api::Relay(callback, context),
                   {.report_clean = report_clean});
  };
  return urlsieve::c_api::Create(scanner, make, screener, callback);
}

void urlsieve_scanner_free(urlsieve_scanner* scanner) { delete scanner; }

urlsieve_error* urlsieve_scanner_feed(urlsieve_scanner* scanner,
                                      const void* bytes, size_t size) {
  const auto work = [&] {
    scanner->scanner.Feed({static_cast<const char*>(bytes), size});
    return absl::OkStatus();
  };
  return urlsieve::c_api::Guard(work, scanner,
                                urlsieve::c_api::IsArray(bytes, size));
}

urlsieve_error* urlsieve_scanner_finish(urlsieve_scanner* scanner,
                                        urlsieve_scan_summary* summary) {
  const auto work = [&] {
    const auto [urls, stopped, packed_format, error] =
        scanner->scanner.Finish();
    if (summary != nullptr)
      *summary = {
          urls, stopped, urlsieve::c_api::OrEmpty(packed_format.data()), {}};
    return error;
  };
  return urlsieve::c_api::Guard(work, scanner);
}
