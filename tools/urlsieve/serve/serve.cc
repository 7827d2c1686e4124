#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <optional>

#include "base/strings.h"
#include "command.h"
#include "live/reloader.h"
#include "output.h"
#include "screening.h"
#include "serve/access.h"
#include "serve/listener.h"
#include "serve/server.h"
#include "serve/service.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli::serve {
namespace {

// Takes all the file descriptors that the process may have, and says how many
// are for clients. The rest are for reloads, remote databases and refusals.
uint64_t RoomForConnections() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  return files.rlim_max - std::min<uint64_t>(files.rlim_max / 2, 512);
}

class Serve : public Command {
 public:
  void Declare(Options& options) override {
    screening_.Declare(options);
    options.Add("--listen", &listen_, "IP:PORT or unix:PATH (" + listen_ + ")")
        .ValueName("ADDRESS");
    options
        .Add("--token-file", &token_file_,
             "Holds the token that clients must send; needed off loopback")
        .ValueName("FILE");
    const ServerOptions usual;
    options.Add("--max-connections", &max_connections_,
                Concat("Clients at one time (", usual.max_connections, ")"));
    options
        .Add("--idle-timeout", &idle_timeout_,
             Concat("The wait for a silent or slow client (",
                    usual.idle_timeout.count() / 1000, ")"))
        .ValueName("SECONDS");
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_ASSIGN(const Address address, Address::Parse(listen_));
    URLSIEVE_ASSIGN(std::string token, TokenFor(address));
    URLSIEVE_ASSIGN(ServerOptions options, Limits());
    signal(SIGPIPE, SIG_IGN);  // A log that is gone must not end the service.
    URLSIEVE_ASSIGN(const Screener screener,
                    screening_.Open(ScreeningOptions::Reloading::kKeepTrying));
    URLSIEVE_ASSIGN(live::Reloader* const reloader,
                    live::Access::ReloaderOf(screener));
    options.on_hangup = [reloader] { reloader->LoadAllAgain(); };

    URLSIEVE_ASSIGN(auto listener, Listener::Open(address));
    const std::string name = listener->address().ToString();
    ServerCounters counters;
    const Service service(screener, counters, std::move(token));
    Server server(std::move(listener),
                  std::bind_front(&Service::Route, &service),
                  std::move(options), counters);
    Print(json ? Json::Object({{"listening", name}}).Line()
               : "Listening on " + Printable(name) + "\n");
    URLSIEVE_TRY(Flush());
    server.Run();
    return Exit::kOk;
  }

 private:
  absl::StatusOr<std::string> TokenFor(const Address& address) const {
    if (!token_file_.empty()) return ReadToken(token_file_);
    if (address.IsLocal()) return "";
    return absl::InvalidArgumentError(
        listen_ + ": other machines can reach it, so it needs --token-file");
  }

  absl::StatusOr<ServerOptions> Limits() const {
    ServerOptions options;
    const uint64_t room = RoomForConnections();
    options.max_connections =
        max_connections_.value_or(std::min(options.max_connections, room));
    if (options.max_connections == 0 || options.max_connections > room) {
      return absl::InvalidArgumentError(
          Concat("--max-connections must be from 1 to ", room,
                 ", which the limit on open files allows"));
    }
    if (idle_timeout_) {
      if (!(*idle_timeout_ >= 0.1 && *idle_timeout_ <= 86'400)) {
        return absl::InvalidArgumentError(
            "--idle-timeout must be from 0.1 seconds to a day");
      }
      options.idle_timeout = std::chrono::round<std::chrono::milliseconds>(
          std::chrono::duration<double>(*idle_timeout_));
    }
    return options;
  }

  ScreeningOptions screening_;
  std::string listen_ = "127.0.0.1:8787";
  std::string token_file_;
  std::optional<uint64_t> max_connections_;
  std::optional<double> idle_timeout_;
};

[[maybe_unused]] const bool kRegistered =
    Register({"serve", "Answer over HTTP, for programs, nginx and rspamd",
              "urlsieve serve -d blocklist.sieve --listen 127.0.0.1:8787"},
             std::make_unique<Serve>());

}  // namespace
}  // namespace urlsieve::cli::serve
