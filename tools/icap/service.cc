// The entry points that c-icap calls. See docs/icap.md.
#include <c_icap/cfg_param.h>
#include <c_icap/request.h>
#include <c_icap/service.h>
#include <c_icap/simple_api.h>

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/no_throw.h"
#include "common/open.h"
#include "icap/transaction.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::icap {
namespace {

// c-icap's directives write these.
struct Settings {
  std::string database;
  std::vector<FeedFile> lists;
  std::vector<std::string> wrappers;
  RemoteOptions remote;
  int preload = 0;
  int pass_unsure = 0;
  int pass_unread = 0;
  int trickle = 1;
  ci_off_t max_body_bytes = Policy().max_body_bytes;
};

struct Service {
  Screener screener;
  Policy policy;
};

Settings settings;
// Opened before c-icap forks. Only Close() frees it: at exit(), threads may
// still be using it.
Service* service = nullptr;

// Gives what `work` does or, after an exception, `failed`.
template <typename Work, typename Value = std::invoke_result_t<Work>>
Value OrElse(std::type_identity_t<Value> failed, const Work& work) {
  const auto value = NoThrow([&] { return absl::StatusOr<Value>(work()); });
  return value.value_or(failed);
}

// A directive with one value, which goes to `take`.
template <void (*take)(const char*)>
int OneValue(const char* directive, const char** values, void* /*data*/) {
  return OrElse(0, [&] {
    const bool is_one = values != nullptr && values[0] && !values[1];
    is_one ? take(values[0]) : Log(std::string(directive) + " takes one value");
    return is_one ? 1 : 0;
  });
}

void SetDatabase(const char* location) { settings.database = location; }
void SetCacheDir(const char* path) { settings.remote.cache_dir = path; }
void SetCaFile(const char* path) { settings.remote.ca_file = path; }
void AddHeader(const char* line) { settings.remote.headers.emplace_back(line); }
void AddWrapper(const char* form) { settings.wrappers.emplace_back(form); }
void AddPublicKey(const char* path) {
  settings.remote.public_key_files.emplace_back(path);
}

template <bool FeedOptions::* role>
void AddList(const char* path) {
  settings.lists.emplace_back(FeedFile{path}).options.*role = true;
}

ci_conf_entry directives[] = {
    {"Database", nullptr, OneValue<SetDatabase>, nullptr},
    {"Block", nullptr, OneValue<AddList<&FeedOptions::trust>>, nullptr},
    {"Log", nullptr, OneValue<AddList<&FeedOptions::log>>, nullptr},
    {"Allow", nullptr, OneValue<AddList<&FeedOptions::allow>>, nullptr},
    {"Protect", nullptr, OneValue<AddList<&FeedOptions::protect>>, nullptr},
    {"Wrapper", nullptr, OneValue<AddWrapper>, nullptr},
    {"PublicKey", nullptr, OneValue<AddPublicKey>, nullptr},
    {"CacheDir", nullptr, OneValue<SetCacheDir>, nullptr},
    {"CaFile", nullptr, OneValue<SetCaFile>, nullptr},
    {"Header", nullptr, OneValue<AddHeader>, nullptr},
    {"Preload", &settings.preload, ci_cfg_onoff, nullptr},
    {"PassUnsure", &settings.pass_unsure, ci_cfg_onoff, nullptr},
    {"PassUnread", &settings.pass_unread, ci_cfg_onoff, nullptr},
    {"Trickle", &settings.trickle, ci_cfg_onoff, nullptr},
    {"MaxBodySize", &settings.max_body_bytes, ci_cfg_size_off, nullptr},
    {},
};

int Initialize(ci_service_xdata_t* data, ci_server_conf* /*server*/) {
  settings = {};
  ci_service_set_preview(data, 1024);
  ci_service_set_transfer_preview(data, "*");
  ci_service_enable_204(data);
  return CI_OK;
}

absl::Status OpenService() {
  if (settings.database.empty())
    return absl::InvalidArgumentError("urlsieve.Database is not set");
  // c-icap counts a buffer's bytes in an int.
  if (settings.max_body_bytes < 1024 || settings.max_body_bytes > 1 << 30)
    return absl::InvalidArgumentError("MaxBodySize must be from 1K to 1024M");
  const ScreenerOptions options = {
      .preload = settings.preload != 0,
      .reload_interval = std::chrono::milliseconds(200),
      .on_reload_error =
          [](const absl::Status& error) { Log(std::string(error.message())); },
      .keep_trying = true,
      .wrappers = settings.wrappers};
  URLSIEVE_ASSIGN(Screener screener,
                  OpenScreener(settings.database, settings.lists,
                               settings.remote, options));
  service = new Service{
      std::move(screener),
      {.max_body_bytes = static_cast<uint64_t>(settings.max_body_bytes),
       .pass_unsure = settings.pass_unsure != 0,
       .pass_unread = settings.pass_unread != 0,
       .trickle = settings.trickle != 0}};
  return absl::OkStatus();
}

// After an error, c-icap answers each request with 500.
int Open(ci_service_xdata_t* /*data*/, ci_server_conf* /*server*/) {
  return OrElse(CI_ERROR, [] {
    const absl::Status status = OpenService();
    if (!status.ok()) Log(std::string(status.message()));
    return status.ok() ? CI_OK : CI_ERROR;
  });
}

void Close() { delete std::exchange(service, nullptr); }

void* Begin(ci_request_t* request) {
  return OrElse(nullptr, [request] {
    return new Transaction(service->screener, service->policy, request);
  });
}

void End(void* transaction) { delete static_cast<Transaction*>(transaction); }

template <typename Step>
int Take(ci_request_t* request, const Step& step) {
  auto* const transaction = static_cast<Transaction*>(request->service_data);
  if (transaction == nullptr) return CI_ERROR;
  return OrElse(CI_ERROR, [&] { return step(*transaction); });
}

int Preview(char* bytes, int size, ci_request_t* request) {
  return Take(request, [=](Transaction& transaction) {
    return transaction.Preview({bytes, static_cast<size_t>(size)});
  });
}

int Finish(ci_request_t* request) {
  return Take(request, std::mem_fn(&Transaction::Finish));
}

int Transfer(char* out, int* out_size, char* in, int* in_size, int /*is_end*/,
             ci_request_t* request) {
  return Take(request, [=](Transaction& transaction) {
    if (in != nullptr && in_size != nullptr)
      *in_size = transaction.Receive({in, static_cast<size_t>(*in_size)});
    if (out != nullptr && out_size != nullptr && *out_size > 0)
      *out_size = transaction.Send({out, static_cast<size_t>(*out_size)});
    return CI_OK;
  });
}

}  // namespace
}  // namespace urlsieve::icap

extern "C" {
[[gnu::visibility("default")]] ci_service_module_t service = {
    .mod_name = "urlsieve",
    .mod_short_descr = "urlsieve",
    .mod_type = ICAP_REQMOD | ICAP_RESPMOD,
    .mod_init_service = urlsieve::icap::Initialize,
    .mod_post_init_service = urlsieve::icap::Open,
    .mod_close_service = urlsieve::icap::Close,
    .mod_init_request_data = urlsieve::icap::Begin,
    .mod_release_request_data = urlsieve::icap::End,
    .mod_check_preview_handler = urlsieve::icap::Preview,
    .mod_end_of_data_handler = urlsieve::icap::Finish,
    .mod_service_io = urlsieve::icap::Transfer,
    .mod_conf_table = urlsieve::icap::directives,
    .mod_data = nullptr,
};
}
