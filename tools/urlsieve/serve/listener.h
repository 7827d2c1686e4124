#ifndef URLSIEVE_TOOLS_SERVE_LISTENER_H_
#define URLSIEVE_TOOLS_SERVE_LISTENER_H_

#include <sys/socket.h>
#include <sys/un.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "base/file.h"

namespace urlsieve::cli::serve {

struct Address {
  // Takes "IPV4:PORT", "[IPV6]:PORT" or "unix:PATH".
  static absl::StatusOr<Address> Parse(const std::string& text);

  std::string ToString() const;
  bool IsLocal() const;  // Only this machine can reach it.
  bool IsUnix() const { return any.sa_family == AF_UNIX; }

  union {
    sockaddr_storage storage{};
    sockaddr any;
    sockaddr_un file;
  };
  socklen_t size = 0;
};

// A listening socket. A Unix socket's file replaces one that a dead server has
// left, and is removed at the end.
class Listener {
 public:
  static absl::StatusOr<std::unique_ptr<Listener>> Open(const Address& address);
  ~Listener();

  // With the port that was chosen, in place of port 0.
  const Address& address() const { return address_; }
  int fd() const { return socket_.get(); }

 private:
  explicit Listener(const Address& address);

  absl::Status Listen();

  Address address_;
  Descriptor socket_;
  bool owns_file_ = false;
};

}  // namespace urlsieve::cli::serve

#endif  // URLSIEVE_TOOLS_SERVE_LISTENER_H_
