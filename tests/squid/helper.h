#ifndef URLSIEVE_TESTS_SQUID_HELPER_H_
#define URLSIEVE_TESTS_SQUID_HELPER_H_

#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <string>
#include <string_view>

#include "support/files.h"
#include "support/shell.h"

namespace urlsieve::testing {

// A running `urlsieve squid`, on a socket as under Squid. Its standard error
// goes to the file "log" in its folder.
class Helper {
 public:
  Helper(const TempDir& folder, const std::string& arguments) {
    std::array<int, 2> ends{};
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
              0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    std::array<std::string, 3> words = {"sh", "-c",
                                        "cd '" + folder.path() + "' && exec '" +
                                            ProgramPath("urlsieve") +
                                            "' squid 2>>log " + arguments};
    const std::array<char*, 4> argv = {words[0].data(), words[1].data(),
                                       words[2].data(), nullptr};
    EXPECT_EQ(
        posix_spawnp(&pid_, "sh", &actions, nullptr, argv.data(), environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
  }
  Helper(const Helper&) = delete;

  ~Helper() {
    close(socket_);
    int status = -1;
    waitpid(pid_, &status, 0);
    EXPECT_EQ(status, 0);
  }

  pid_t pid() const { return pid_; }

  void Send(std::string_view bytes) const {
    EXPECT_EQ(send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL),
              std::ssize(bytes));
  }

  // Sends a line, and returns the next reply.
  std::string Ask(const std::string& line) const {
    Send(line + "\n");
    std::string reply;
    for (char c = 0; read(socket_, &c, 1) == 1 && c != '\n';) reply += c;
    return reply;
  }

  // "OK", "ERR" or "BH".
  std::string Code(const std::string& url) const {
    const std::string reply = Ask(url + " -");
    return reply.substr(0, reply.find(' '));
  }

 private:
  pid_t pid_ = 0;
  int socket_ = -1;
};

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_SQUID_HELPER_H_
