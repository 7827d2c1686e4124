// An HTTP/1.1 server with one event loop. It knows nothing of URLs.
#ifndef URLSIEVE_TOOLS_SERVE_SERVER_H_
#define URLSIEVE_TOOLS_SERVE_SERVER_H_

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

#include "serve/http.h"
#include "serve/listener.h"

namespace urlsieve::cli::serve {

struct ServerOptions {
  uint64_t max_connections = 10'000;
  // The wait for a request's first byte, for its last, and for the client to
  // take the response. It outlasts nginx's own 60 seconds.
  std::chrono::milliseconds idle_timeout = std::chrono::seconds(75);
  std::function<void()> on_hangup = {};
};

// Any thread may read these.
struct ServerCounters {
  std::atomic<uint64_t> connections = 0;
  std::array<std::atomic<uint64_t>, 600> responses{};  // By status.
};

// Takes SIGHUP, SIGINT and SIGTERM from the time that it is made.
class Server {
 public:
  Server(std::unique_ptr<Listener> listener, Router router,
         ServerOptions options, ServerCounters& counters);
  ~Server();

  // Returns after SIGINT or SIGTERM, once the requests that have begun are
  // answered.
  void Run();

 private:
  class Loop;
  class Connection;

  std::unique_ptr<Loop> loop_;
};

}  // namespace urlsieve::cli::serve

#endif  // URLSIEVE_TOOLS_SERVE_SERVER_H_
