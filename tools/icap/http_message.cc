#include "icap/http_message.h"

#include <c_icap/body.h>
#include <c_icap/simple_api.h>

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "base/words.h"
#include "common/proxy.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::icap {
namespace {

std::string_view OrEmpty(const char* text) { return text ? text : ""; }

std::span<char*> ResponseLines(ci_request* request) {
  ci_headers_list_t* const headers = ci_http_response_headers(request);
  if (headers == nullptr) return {};
  return {headers->headers, static_cast<size_t>(headers->used)};
}

// What has to be undone: CI_ENCODE_NONE, CI_ENCODE_DEFLATE or CI_ENCODE_BROTLI.
absl::StatusOr<int> EncodingOf(ci_request* request) {
  std::vector<std::string_view> codings;
  for (std::string_view line : ResponseLines(request)) {
    if (!IsOneOf(TakeUntil(line, ':'), {"Content-Encoding"})) continue;
    while (!line.empty()) {
      const std::string_view coding = Trim(TakeUntil(line, ','));
      if (!IsOneOf(coding, {"", "identity"})) codings.push_back(coding);
    }
  }
  if (codings.empty()) return CI_ENCODE_NONE;
  if (codings.size() > 1)
    return absl::UnimplementedError("the body has several Content-Encodings");
  if (IsOneOf(codings[0], {"gzip", "x-gzip", "zstd"})) return CI_ENCODE_NONE;
  if (IsOneOf(codings[0], {"deflate"})) return CI_ENCODE_DEFLATE;
  if (IsOneOf(codings[0], {"br"})) return CI_ENCODE_BROTLI;
  return absl::UnimplementedError(
      Concat("the body has the unknown Content-Encoding ", codings[0]));
}

// A link could lie across its edge, and a piece of an archive looks like noise.
bool IsPartial(ci_request* request) {
  const std::span<char*> lines = ResponseLines(request);
  std::string_view status_line = lines.empty() ? "" : lines[0];
  TakeWord(status_line);
  if (TakeWord(status_line) != "206") return false;
  std::string_view range =
      OrEmpty(ci_http_response_get_header(request, "Content-Range"));
  uint64_t last = 0;
  uint64_t size = 0;
  return !(ConsumePrefix(range, "bytes 0-") &&
           absl::SimpleAtoi(ToAbsl(TakeUntil(range, '/')), &last) &&
           absl::SimpleAtoi(ToAbsl(range), &size) && last + 1 == size);
}

}  // namespace

std::string RequestUrl(ci_request* request) {
  std::string_view line = OrEmpty(ci_http_request(request));
  TakeWord(line);
  std::string_view target = Trim(line.substr(0, line.rfind(" HTTP/")));
  if (!target.starts_with('/')) return std::string(target);
  const std::string_view host =
      OrEmpty(ci_http_request_get_header(request, "Host"));
  return IsPlainHost(host) ? Concat("http://", host, target) : "";
}

absl::Status CheckIsReadable(ci_request* request, uint64_t max_bytes) {
  if (IsPartial(request))
    return absl::OutOfRangeError("the body is only a range of a file");
  if (std::cmp_greater(ci_http_content_length(request), max_bytes))
    return TooLarge(max_bytes);
  return EncodingOf(request).status();
}

absl::Status TooLarge(uint64_t max_bytes) {
  return absl::ResourceExhaustedError(
      Concat("the body is over the limit of ", max_bytes, " bytes"));
}

absl::Status WithDecoded(ci_request* request, std::string_view body,
                         uint64_t max_bytes,
                         const std::function<void(std::string_view)>& use) {
  URLSIEVE_ASSIGN(const int encoding, EncodingOf(request));
  if (encoding == CI_ENCODE_NONE || body.empty()) {
    use(body);
    return absl::OkStatus();
  }
  // c-icap would grow a buffer of its own by 4 KiB at a time. Only the pages
  // that are written take memory.
  const auto room = std::make_unique_for_overwrite<char[]>(max_bytes);
  const std::unique_ptr<ci_membuf_t, decltype(&ci_membuf_free)> decoded(
      ci_membuf_from_content(room.get(), max_bytes, 0, 0), ci_membuf_free);
  if (decoded == nullptr) throw std::bad_alloc();
  const int outcome = ci_decompress_to_membuf(
      encoding, body.data(), body.size(), decoded.get(), max_bytes);
  const size_t size = ci_membuf_size(decoded);
  use({room.get(), size});
  if (outcome == CI_UNCOMP_OK) return absl::OkStatus();
  return size == max_bytes
             ? TooLarge(max_bytes)
             : absl::DataLossError("the body cannot be decompressed");
}

}  // namespace urlsieve::icap
