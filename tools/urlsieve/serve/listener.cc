#include "serve/listener.h"

#include <netdb.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "absl/strings/numbers.h"
#include "base/status.h"
#include "base/words.h"

namespace urlsieve::cli::serve {
namespace {

int NewSocket(const Address& address) {
  return socket(address.any.sa_family,
                SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

bool IsDeadSocket(const Address& address) {
  std::error_code error;
  return std::filesystem::is_socket(address.file.sun_path, error) &&
         connect(Descriptor(NewSocket(address)).get(), &address.any,
                 address.size) != 0 &&
         errno == ECONNREFUSED;
}

}  // namespace

absl::StatusOr<Address> Address::Parse(const std::string& text) {
  Address address;
  std::string_view rest = text;
  if (ConsumePrefix(rest, "unix:")) {
    address.file = {.sun_family = AF_UNIX, .sun_path = {}};
    address.size = sizeof address.file;
    constexpr size_t kMost = sizeof address.file.sun_path - 1;
    if (rest.empty() || rest.size() > kMost) {
      return absl::InvalidArgumentError(
          Concat(text, ": a socket's path must have 1 to ", kMost, " bytes"));
    }
    rest.copy(address.file.sun_path, kMost);
    return address;
  }

  const size_t colon = rest.rfind(':');
  std::string_view host = rest.substr(0, colon);
  const std::string port = colon == rest.npos ? "" : text.substr(colon + 1);
  const bool is_v6 = host.ends_with(']') && ConsumePrefix(host, "[");
  if (is_v6) host.remove_suffix(1);
  if (host == "localhost") host = "127.0.0.1";
  addrinfo hints{};
  hints.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV;
  hints.ai_family = is_v6 ? AF_INET6 : AF_INET;
  addrinfo* found = nullptr;
  uint32_t number = 0;
  if (!absl::SimpleAtoi(port, &number) || number > UINT16_MAX ||
      getaddrinfo(std::string(host).c_str(), port.c_str(), &hints, &found)) {
    return absl::InvalidArgumentError(
        text + ": not IPV4:PORT, [IPV6]:PORT or unix:PATH");
  }
  address.size = found->ai_addrlen;
  std::memcpy(&address.storage, found->ai_addr, address.size);
  freeaddrinfo(found);
  return address;
}

std::string Address::ToString() const {
  if (IsUnix()) return Concat("unix:", file.sun_path);
  char host[NI_MAXHOST] = {};
  char port[NI_MAXSERV] = {};
  getnameinfo(&any, size, host, sizeof host, port, sizeof port,
              NI_NUMERICHOST | NI_NUMERICSERV);
  return any.sa_family == AF_INET6 ? Concat("[", host, "]:", port)
                                   : Concat(host, ":", port);
}

bool Address::IsLocal() const {
  const std::string text = ToString();
  return IsUnix() || text.starts_with("127.") || text.starts_with("[::1]");
}

absl::StatusOr<std::unique_ptr<Listener>> Listener::Open(
    const Address& address) {
  std::unique_ptr<Listener> listener(new Listener(address));
  URLSIEVE_TRY(About(address.ToString(), listener->Listen()));
  return listener;
}

Listener::Listener(const Address& address)
    : address_(address), socket_(NewSocket(address)) {}

Listener::~Listener() {
  if (owns_file_) unlink(address_.file.sun_path);
}

absl::Status Listener::Listen() {
  const int on = 1;
  if (fd() < 0 || setsockopt(fd(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on))
    return ErrnoError();
  if (address_.IsUnix() && IsDeadSocket(address_))
    unlink(address_.file.sun_path);
  if (bind(fd(), &address_.any, address_.size)) return ErrnoError();
  owns_file_ = address_.IsUnix();
  // Every user may connect, as on loopback, if the folder lets them reach it.
  if (owns_file_ && chmod(address_.file.sun_path, 0666)) return ErrnoError();
  if (listen(fd(), SOMAXCONN) ||
      getsockname(fd(), &address_.any, &address_.size)) {
    return ErrnoError();
  }
  return absl::OkStatus();
}

}  // namespace urlsieve::cli::serve
