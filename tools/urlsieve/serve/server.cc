#include "serve/server.h"

#include <unistd.h>

#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/bind_executor.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/status.hpp>
#include <list>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/time/clock.h"
#include "base/no_throw.h"
#include "base/words.h"
#include "failure_log.h"
#include "serve/request_parser.h"

namespace urlsieve::cli::serve {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Clock = std::chrono::steady_clock;
using Error = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Protocol = asio::generic::stream_protocol;
using Socket = asio::basic_stream_socket<Protocol, Executor>;
template <typename T = void>
using Task = asio::awaitable<T, Executor>;

constexpr asio::use_awaitable_t<Executor> kAwait;

// Checks mostly wait, for a disk or a server. Scans work.
constexpr size_t kCheckThreads = 64;
constexpr size_t kScanThreads = 32;

// Of all requests and responses at one time.
constexpr uint64_t kMaxHeldBytes = uint64_t{1} << 30;

// Connections past the limit that are kept long enough to be told so.
constexpr size_t kSpareConnections = 64;

constexpr auto kTick = std::chrono::milliseconds(100);
constexpr auto kLinger = std::chrono::seconds(2);

auto Into(Error& error) { return asio::redirect_error(kAwait, error); }

Response TooLarge(const Endpoint& endpoint) {
  return Refusal(
      413, Concat("the body is over the limit of ", endpoint.max_body_bytes,
                  " bytes for ", endpoint.method, " ", endpoint.path));
}

}  // namespace

class Server::Loop {
 public:
  Loop(std::unique_ptr<Listener> listener, Router router, ServerOptions options,
       ServerCounters& counters);

  void Run();

 private:
  friend class Connection;

  Task<> Accept();
  Task<> Tick();
  Task<> TakeSignals();
  void Start(Socket socket);
  void Stop();
  void ReadClock();

  std::unique_ptr<Listener> listener_;
  const Router router_;
  const ServerOptions options_;
  ServerCounters& counters_;
  FailureLog log_;

  uint64_t held_bytes_ = 0;
  bool is_stopping_ = false;
  // As of the last tick, so that a request reads no clock and sets no timer.
  Clock::time_point now_;
  std::string date_;

  asio::io_context io_{1};
  asio::basic_socket_acceptor<Protocol, Executor> acceptor_;
  asio::signal_set signals_{io_, SIGHUP, SIGINT, SIGTERM};
  std::list<Connection> connections_;
  asio::thread_pool check_threads_{kCheckThreads};
  asio::thread_pool scan_threads_{kScanThreads};
};

// Answers one client's requests in turn.
class Server::Connection {
 public:
  Connection(Loop& loop, Socket socket)
      : loop_(loop), socket_(std::move(socket)) {}
  Connection(const Connection&) = delete;
  ~Connection() { Hold(0); }

  Task<> Run();
  Task<> TurnAway(Response response);

  // Cuts a wait short if it has lasted too long, or is for a request that the
  // server will no longer take.
  void CheckDeadline();

 private:
  Task<bool> ReadRequest();
  Task<> Write();
  Task<> Linger();

  bool Parse();
  void Route();
  void Refuse(Response response);
  void Hold(uint64_t bytes);
  void FormatHead();
  void Allow(Clock::duration time) { deadline_ = loop_.now_ + kTick + time; }

  Loop& loop_;
  Socket socket_;
  boost::beast::flat_buffer input_;
  Clock::time_point deadline_ = Clock::time_point::max();
  bool is_late_ = false;
  bool is_idle_ = false;  // No byte of the next request has come.
  bool is_last_ = false;  // The connection ends after this response.
  uint64_t held_bytes_ = 0;

  Request request_;
  std::optional<RequestParser> parser_;
  size_t header_bytes_ = 0;
  const Endpoint* endpoint_ = nullptr;
  bool owes_continue_ = false;
  std::optional<Response> response_;
  std::string head_;
};

Task<> Server::Connection::Run() {
  while (!is_last_) {
    if (!co_await ReadRequest()) co_return;
    if (!response_) {
      Reply reply = endpoint_->answer(request_);
      if (const Job* const job = std::get_if<Job>(&reply)) {
        deadline_ = Clock::time_point::max();
        asio::thread_pool& threads = job->kind == Job::Kind::kScan
                                         ? loop_.scan_threads_
                                         : loop_.check_threads_;
        co_await asio::post(asio::bind_executor(threads, kAwait));
        const absl::Status status = NoThrow([&] {
          response_ = job->run();
          return absl::OkStatus();
        });
        co_await asio::post(kAwait);  // Back to the event loop.
        if (!status.ok()) response_ = Refusal(500, FromAbsl(status.message()));
      } else {
        response_ = std::get<Response>(std::move(reply));
      }
    }
    co_await Write();
  }
  co_await Linger();
}

Task<> Server::Connection::TurnAway(Response response) {
  parser_.emplace(request_);
  Refuse(std::move(response));
  co_await Write();
  co_await Linger();
}

void Server::Connection::CheckDeadline() {
  Error error;
  if (loop_.now_ >= deadline_ ||
      (loop_.is_stopping_ && is_idle_ && socket_.available(error) == 0)) {
    is_late_ = true;
    std::ignore = socket_.cancel(error);
  }
}

// Reads until there is a whole request or a refusal. False if there is neither.
Task<bool> Server::Connection::ReadRequest() {
  parser_.emplace(request_);
  header_bytes_ = 0;
  endpoint_ = nullptr;
  is_idle_ = input_.size() == 0;
  Allow(loop_.options_.idle_timeout);
  while (!Parse()) {
    Error error;
    if (std::exchange(owes_continue_, false)) {
      constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
      co_await asio::async_write(socket_, asio::buffer(kContinue), Into(error));
    }
    const size_t most = endpoint_ == nullptr ? 4 << 10 : 64 << 10;
    input_.commit(
        co_await socket_.async_read_some(input_.prepare(most), Into(error)));
    if (is_idle_) {
      if (error) co_return false;
      is_idle_ = is_late_ = false;
      Allow(loop_.options_.idle_timeout);
    } else if (error || is_late_) {
      Refuse(is_late_ ? Refusal(408, "the request took too long to arrive")
                      : Refusal(400, "the request is cut off"));
      break;
    }
  }
  co_return true;
}

// Takes in what has been read. False if it needs more.
bool Server::Connection::Parse() {
  constexpr size_t kMost = RequestParser::kMaxHeaderBytes;
  while (!response_ && !parser_->is_done()) {
    if (input_.size() == 0) return false;
    Error error;
    const size_t used = parser_->put(input_.data(), error);
    input_.consume(used);
    const bool needs_more = error == http::error::need_more;
    // Beast limits only the headers that it has not yet passed on, and neither
    // a chunk's header nor trailers.
    if (endpoint_ == nullptr) header_bytes_ += used;
    if (error == http::error::header_limit || header_bytes_ > kMost ||
        (needs_more && input_.size() > kMost)) {
      Refuse(Refusal(431, Concat("the request line and headers are over the "
                                 "limit of ",
                                 kMost, " bytes")));
    } else if (needs_more) {
      return false;
    } else if (error) {
      Refuse(Refusal(400, "not an HTTP request: " + error.message()));
    } else if (endpoint_ == nullptr) {
      Route();
    } else if (request_.body.size() > endpoint_->max_body_bytes) {
      Refuse(TooLarge(*endpoint_));
    } else if (Hold(request_.body.size()); loop_.held_bytes_ > kMaxHeldBytes) {
      Refuse(Refusal(503, Concat("the bodies in hand are over the limit of ",
                                 kMaxHeldBytes, " bytes; try again")));
    }
  }
  return true;
}

void Server::Connection::Route() {
  // Beast would take the body of any other to be the next request.
  for (const std::string_view coding : request_.Values("Transfer-Encoding")) {
    if (!IsOneOf(coding, {"chunked"}))
      return Refuse(Refusal(400, "the only Transfer-Encoding is chunked"));
  }
  auto route = loop_.router_(request_);
  if (Response* const refusal = std::get_if<Response>(&route))
    return Refuse(std::move(*refusal));
  endpoint_ = std::get<const Endpoint*>(route);
  if (parser_->content_length().value_or(0) > endpoint_->max_body_bytes)
    return Refuse(TooLarge(*endpoint_));
  owes_continue_ = !parser_->is_done() && !parser_->is_http_1_0() &&
                   !request_.Values("Expect").empty();
}

// The rest of the request is not read, so no other can follow it.
void Server::Connection::Refuse(Response response) {
  response_ = std::move(response);
  is_last_ = true;
}

void Server::Connection::Hold(uint64_t bytes) {
  loop_.held_bytes_ += bytes - std::exchange(held_bytes_, bytes);
}

void Server::Connection::FormatHead() {
  const auto& [status, body, content_type, headers] = *response_;
  const auto reason = http::obsolete_reason(http::int_to_status(status));
  head_.clear();
  absl::StrAppend(&head_, "HTTP/1.1 ", status, " ",
                  ToAbsl(std::string_view(reason)), "\r\nDate: ", loop_.date_,
                  "\r\nCache-Control: no-store\r\n");
  if (status != 204) {
    absl::StrAppend(&head_, "Content-Type: ", ToAbsl(content_type),
                    "\r\nContent-Length: ", body.size(), "\r\n");
  }
  for (const std::string& header : headers) head_.append(header) += "\r\n";
  if (is_last_) {
    head_ += "Connection: close\r\n";
  } else if (parser_->is_http_1_0()) {
    head_ += "Connection: keep-alive\r\n";
  }
  head_ += "\r\n";
}

Task<> Server::Connection::Write() {
  is_last_ = is_last_ || loop_.is_stopping_ || !parser_->keep_alive();
  is_late_ = owes_continue_ = false;
  std::string().swap(request_.body);
  Hold(response_->body.size());
  Allow(loop_.options_.idle_timeout);
  FormatHead();
  ++loop_.counters_.responses.at(response_->status);
  const std::array<asio::const_buffer, 2> parts = {
      asio::buffer(head_),
      asio::buffer(response_->body, parser_->is_head() ? 0 : SIZE_MAX)};
  Error error;
  co_await asio::async_write(socket_, parts, Into(error));
  if (error) is_last_ = true;
  response_.reset();
  Hold(0);
}

// To close with input unread would reset the connection, and the client could
// lose the response.
Task<> Server::Connection::Linger() {
  Error error;
  std::ignore = socket_.shutdown(Socket::shutdown_send, error);
  if (parser_->is_done() && input_.size() + socket_.available(error) == 0)
    co_return;
  Allow(kLinger);
  input_.clear();
  while (!error && !is_late_)
    co_await socket_.async_read_some(input_.prepare(64 << 10), Into(error));
}

Server::Loop::Loop(std::unique_ptr<Listener> listener, Router router,
                   ServerOptions options, ServerCounters& counters)
    : listener_(std::move(listener)),
      router_(std::move(router)),
      options_(std::move(options)),
      counters_(counters),
      acceptor_(io_, Protocol(listener_->address().any.sa_family, 0),
                dup(listener_->fd())) {
  acceptor_.non_blocking(true);
  ReadClock();
}

void Server::Loop::Run() {
  const auto rethrow = [](const std::exception_ptr& error) {
    if (error) std::rethrow_exception(error);
  };
  asio::co_spawn(io_, Accept(), rethrow);
  asio::co_spawn(io_, Tick(), rethrow);
  asio::co_spawn(io_, TakeSignals(), rethrow);
  io_.run();
}

Task<> Server::Loop::Accept() {
  asio::steady_timer pause(io_);
  while (!is_stopping_) {
    Error error;
    Socket socket = co_await acceptor_.async_accept(Into(error));
    if (!error) {
      Start(std::move(socket));
    } else if (!is_stopping_) {
      log_.Note(absl::UnavailableError("cannot accept: " + error.message()));
      pause.expires_after(kTick);
      co_await pause.async_wait(kAwait);
    }
  }
}

void Server::Loop::Start(Socket socket) {
  if (connections_.size() >= options_.max_connections + kSpareConnections)
    return;
  Error unless_tcp;
  std::ignore = socket.set_option(asio::ip::tcp::no_delay(true), unless_tcp);
  const bool has_room = connections_.size() < options_.max_connections;
  const auto connection =
      connections_.emplace(connections_.end(), *this, std::move(socket));
  counters_.connections = connections_.size();
  asio::co_spawn(
      io_,
      has_room ? connection->Run()
               : connection->TurnAway(Refusal(
                     503, Concat("over the limit of ", options_.max_connections,
                                 " connections"))),
      // For want of memory, one connection ends and the others go on.
      [this, connection](const std::exception_ptr& /*error*/) {
        connections_.erase(connection);
        counters_.connections = connections_.size();
      });
}

void Server::Loop::ReadClock() {
  now_ = Clock::now();
  date_ = absl::FormatTime("%a, %d %b %Y %H:%M:%S GMT", absl::Now(),
                           absl::UTCTimeZone());
}

Task<> Server::Loop::Tick() {
  asio::steady_timer timer(io_);
  while (!is_stopping_ || !connections_.empty()) {
    timer.expires_after(kTick);
    co_await timer.async_wait(kAwait);
    ReadClock();
    for (Connection& connection : connections_) connection.CheckDeadline();
  }
}

Task<> Server::Loop::TakeSignals() {
  while (true) {
    const int signal = co_await signals_.async_wait(kAwait);
    if (signal != SIGHUP) break;
    options_.on_hangup();
  }
  // A second one ends the process at once.
  signals_.remove(SIGINT);
  signals_.remove(SIGTERM);
  Stop();
}

void Server::Loop::Stop() {
  is_stopping_ = true;
  // These clients have connected, and may have sent a request.
  for (Error error; !error;) {
    Socket socket = acceptor_.accept(error);
    if (!error) Start(std::move(socket));
  }
  acceptor_.close();
  listener_ = nullptr;
}

Server::Server(std::unique_ptr<Listener> listener, Router router,
               ServerOptions options, ServerCounters& counters)
    : loop_(std::make_unique<Loop>(std::move(listener), std::move(router),
                                   std::move(options), counters)) {}

Server::~Server() = default;

void Server::Run() { loop_->Run(); }

}  // namespace urlsieve::cli::serve
