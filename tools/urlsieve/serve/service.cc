#include "serve/service.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/strings.h"
#include "base/words.h"
#include "common/proxy.h"
#include "common/scan.h"
#include "serve/access.h"
#include "serve/request_urls.h"
#include "verdicts.h"

namespace urlsieve::cli::serve {
namespace {

constexpr uint64_t kMaxBatchBytes = uint64_t{16} << 20;
constexpr uint64_t kMaxScanBytes = uint64_t{64} << 20;
constexpr uint64_t kMaxFindings = 1000;

Response BadRequest(const absl::Status& error) {
  return Refusal(absl::IsResourceExhausted(error) ? 413 : 400,
                 FromAbsl(error.message()));
}

Response CheckResponse(std::string_view url, const Result& result) {
  return JsonResponse(VerdictMembers(url, result));
}

// A proxy may show a denial to its client. So the cause of a maybe, which names
// files and servers, goes to the log alone.
Response AuthResponse(std::string_view /*url*/, const Result& result) {
  Response response = {.status = 204};
  if (result.verdict == Verdict::kBlocked) {
    response = Refusal(403, "listed: " + result.rule);
  } else if (result.verdict == Verdict::kInvalid) {
    response = Refusal(403, FromAbsl(result.cause.message()));
  } else if (!Passes(result.verdict)) {
    response = Refusal(403, "this URL could not be checked");
  }
  response.headers = VerdictHeaders(result);
  return response;
}

// A scan of a body that is missing or disguised would call it clean.
std::optional<Response> CheckIsBareFile(const Request& request) {
  if (request.Values("Content-Length").empty() &&
      request.Values("Transfer-Encoding").empty())
    return Refusal(411, "send the file as the body, with its Content-Length");
  for (const std::string_view type : request.Values("Content-Type")) {
    if (IsOneOf(type.substr(0, 19), {"multipart/form-data"}))
      return Refusal(415, "send the file itself, not a form");
  }
  for (const std::string_view coding : request.Values("Content-Encoding")) {
    if (!IsOneOf(coding, {"identity"}))
      return Refusal(415, "send the file with no Content-Encoding");
  }
  return std::nullopt;
}

}  // namespace

Service::Service(const Screener& screener, const ServerCounters& counters,
                 std::string token)
    : screener_(screener),
      counters_(counters),
      token_(std::move(token)),
      metrics_(screener) {
  const auto here = [this](Reply (Service::*answer)(const Request&)) {
    return std::bind_front(answer, this);
  };
  const auto as_job = [this](Job::Kind kind,
                             Response (Service::*answer)(const Request&)) {
    return [=, this](const Request& request) {
      return Job{kind, std::bind_front(answer, this, std::cref(request))};
    };
  };
  using enum Job::Kind;
  endpoints_ = {
      {"GET", "/check", 0, here(&Service::CheckOne)},
      {"GET", "/auth", 0, here(&Service::Authorize)},
      {"POST", "/check", kMaxBatchBytes, as_job(kCheck, &Service::CheckMany)},
      {"POST", "/scan", kMaxScanBytes, as_job(kScan, &Service::Scan)},
      {"GET", "/metrics", 0, as_job(kCheck, &Service::ReadMetrics)},
      {"GET", "/health", 0, here(&Service::Health)},
  };
}

std::variant<const Endpoint*, Response> Service::Route(
    const Request& request) const {
  const std::string_view path = request.path();
  std::optional<Response> refusal;
  if (path != "/health" && !token_.empty()) {
    refusal = CheckToken(request, token_);
  } else if (path != "/health" && path != "/auth") {
    refusal = CheckHost(request);  // To /auth, proxies pass on the client's.
  }
  if (refusal) return *std::move(refusal);

  std::vector<std::string> methods;
  for (const Endpoint& endpoint : endpoints_) {
    if (endpoint.path != path) continue;
    if (endpoint.method == request.method) return &endpoint;
    methods.emplace_back(endpoint.method);
  }
  if (methods.empty()) return Refusal(404, Concat("no such path: ", path));
  refusal =
      Refusal(405, Concat(path, " takes ", absl::StrJoin(methods, " or ")));
  refusal->headers = {"Allow: " + absl::StrJoin(methods, ", ")};
  return *std::move(refusal);
}

Reply Service::CheckOne(const Request& request) {
  absl::StatusOr<std::string> url = UrlInQuery(request.query());
  if (!url.ok()) return BadRequest(url.status());
  return Check(*std::move(url), CheckResponse);
}

Response Service::CheckMany(const Request& request) {
  const absl::StatusOr<Batch> batch = UrlsInJson(request.body);
  if (!batch.ok()) return BadRequest(batch.status());
  constexpr size_t kUrlsAtOnce = 1024;
  std::span<const std::string_view> urls = batch->urls;
  std::vector<Result> results(std::min(urls.size(), kUrlsAtOnce));
  Response response = {.body = R"({"results":[)"};
  std::string& body = response.body;
  body.reserve(request.body.size() + 80 * urls.size());
  for (; !urls.empty(); urls = urls.subspan(results.size())) {
    results.resize(std::min(urls.size(), results.size()));
    screener_.CheckBatch(urls.first(results.size()), results);
    Note(results);
    for (size_t i = 0; i < results.size(); ++i) {
      if (body.back() != '[') body += ',';
      body += Json::Object(VerdictMembers(urls[i], results[i])).text();
    }
  }
  body += "]}\n";
  return response;
}

Response Service::Scan(const Request& request) {
  if (auto refusal = CheckIsBareFile(request)) return *std::move(refusal);
  const ScanResult scan = ScanBytes(screener_, request.body, kMaxFindings);
  std::vector<Json> findings;
  for (const KeptFinding& finding : scan.findings) {
    Note({&finding.result, 1});
    std::vector<Json::Member> members =
        VerdictMembers(finding.url, finding.result);
    members.emplace_back("part", finding.part);
    members.emplace_back("offset", finding.offset);
    members.emplace_back("encoding", EncodingName(finding.encodings));
    findings.push_back(Json::Object(members));
  }
  std::vector<Json> unread;
  unread.reserve(scan.unread.size());
  for (const auto& [part, cause] : scan.unread) {
    unread.push_back(
        Json::Object({{"part", part}, {"cause", FromAbsl(cause.message())}}));
  }
  return JsonResponse({{"verdict", VerdictName(scan.verdict)},
                       {"findings", findings},
                       {"omitted", scan.omitted},
                       {"unread", unread}});
}

Reply Service::Authorize(const Request& request) {
  absl::StatusOr<std::vector<std::string>> urls = UrlsInHeaders(request);
  if (!urls.ok()) {
    Result invalid;
    invalid.cause = urls.status();
    return AuthResponse({}, invalid);
  }
  if (urls->size() == 1) return Check(std::move(urls->front()), AuthResponse);
  return Job{Job::Kind::kCheck, [this, all = *std::move(urls)] {
               std::vector<Result> results(all.size());
               screener_.CheckBatch(
                   std::vector<std::string_view>(all.begin(), all.end()),
                   results);
               Note(results);
               const auto gravity = [](const Result& result) {
                 return Gravity(result.verdict);
               };
               return AuthResponse({}, std::ranges::max(results, {}, gravity));
             }};
}

Response Service::ReadMetrics(const Request& /*request*/) {
  absl::StatusOr<Metrics::Values> values = metrics_.Read();
  if (!values.ok()) return Refusal(500, FromAbsl(values.status().message()));
  Samples& samples = values->totals;
  samples.merge(values->gauges);
  samples["urlsieve_http_connections"] = counters_.connections;
  for (size_t status = 0; status < counters_.responses.size(); ++status) {
    if (const uint64_t count = counters_.responses[status]) {
      samples[Series("urlsieve_http_responses_total", "code",
                     std::to_string(status))] = count;
    }
  }
  return {.body = FormatSamples(samples),
          .content_type = "text/plain; version=0.0.4; charset=utf-8"};
}

Reply Service::Health(const Request& /*request*/) {
  if (screener_.is_ready()) return JsonResponse({{"ready", true}});
  return JsonResponse(
      {{"ready", false}, {"error", "there is no usable database or list"}},
      503);
}

Reply Service::Check(std::string url,
                     Response (*respond)(std::string_view, const Result&)) {
  const auto finish = [this, respond](std::string_view checked,
                                      const Result& result) {
    Note({&result, 1});
    return respond(checked, result);
  };
  if (const std::optional<Result> result = screener_.TryCheck(url))
    return finish(url, *result);
  return Job{Job::Kind::kCheck, [this, finish, url = std::move(url)] {
               return finish(url, screener_.Check(url));
             }};
}

void Service::Note(std::span<const Result> results) {
  metrics_.CountHits(results);
  for (const Result& result : results) {
    if (result.verdict == Verdict::kMaybe) log_.Note(result.cause);
  }
}

}  // namespace urlsieve::cli::serve
