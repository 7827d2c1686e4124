// Whatever happens while a database is written, its path holds a whole one.
#include "base/replace_file.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <functional>
#include <thread>

#include "support/files.h"
#include "support/status.h"
#include "urlsieve/compiler.h"
#include "urlsieve/screener.h"

namespace {

// Asked before each write, fsync and rename. True makes that call fail.
thread_local std::function<bool()> fault;

bool Fails() {
  if (!fault || !fault()) return false;
  errno = EIO;
  return true;
}

}  // namespace

extern "C" {
ssize_t __real_write(int fd, const void* bytes, size_t size);
int __real_fsync(int fd);
int __real_rename(const char* from, const char* to);

// Writes are short too, as they may be.
ssize_t __wrap_write(int fd, const void* bytes, size_t size) {
  return Fails() ? -1
                 : __real_write(fd, bytes,
                                fault ? std::min<size_t>(size, 100) : size);
}
int __wrap_fsync(int fd) { return Fails() ? -1 : __real_fsync(fd); }
int __wrap_rename(const char* from, const char* to) {
  return Fails() ? -1 : __real_rename(from, to);
}
}

namespace urlsieve::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AnyOf;
using ::testing::HasSubstr;

class Writing : public ::testing::Test {
 protected:
  Writing() { EXPECT_OK(Compile("old.example")); }

  absl::Status Compile(const std::string& name) const {
    Compiler compiler({.filter = {.bits = 4096}});
    EXPECT_OK(compiler.AddRule(name));
    return std::move(compiler).Write(path_).status();
  }

  // The one rule of the database at the path, all of which is verified.
  std::string Listed() const {
    std::string listed;
    EXPECT_OK(
        Must(Database::Open(path_)).ForEachListing([&](const Listing& listing) {
          listed += listing.rule;
        }));
    return listed;
  }

  size_t FileCount() const {
    return std::distance(fs::directory_iterator(folder_.path()), {});
  }

  // Returns the wait status.
  static int InAChild(const std::function<int()>& work) {
    const pid_t child = fork();
    if (child == 0) _exit(work());
    int status = 0;
    waitpid(child, &status, 0);
    return status;
  }

  TempDir folder_;
  std::string path_ = folder_.Path("list.sieve");
};

TEST_F(Writing, SurvivesEachCallFailingInTurn) {
  for (int failing = 1;; ++failing) {
    int calls = 0;
    fault = [&] { return ++calls == failing; };
    const absl::Status status = Compile("new.example");
    fault = nullptr;
    if (calls < failing) {
      EXPECT_OK(status);
      EXPECT_GT(calls, 10);
      break;
    }
    EXPECT_THAT(
        ErrorOf(status),
        ::testing::AllOf(HasSubstr(path_), HasSubstr("Input/output error")));
    const bool after_rename = ErrorOf(status).contains("written, but");
    EXPECT_EQ(Listed(), after_rename ? "new.example" : "old.example");
    EXPECT_EQ(FileCount(), 1);
  }
}

TEST_F(Writing, SurvivesBeingKilledAtEachCall) {
  int killed = 0;
  // The first call is left alone, since an empty draft is never removed.
  while (WIFSIGNALED(InAChild([&] {
    fault = [calls = 0, killed]() mutable {
      return ++calls == killed + 2 && raise(SIGKILL) == 0;
    };
    return Compile("new.example").ok() ? 0 : 1;
  }))) {
    ++killed;
    EXPECT_THAT(Listed(), AnyOf("old.example", "new.example"));
  }
  EXPECT_GT(killed, 10);
  EXPECT_EQ(Listed(), "new.example");
  EXPECT_EQ(FileCount(), 1);
}

TEST_F(Writing, LeavesNoDraftWhenInterruptedAtEachCall) {
  for (const int signal : {SIGINT, SIGTERM}) {
    int call = 0;
    while (WIFSIGNALED(InAChild([&] {
      std::signal(signal, SIG_DFL);
      fault = [&, calls = 0]() mutable {
        return calls++ == call && raise(signal) != 0;
      };
      return Compile("new.example").ok() ? 0 : 1;
    }))) {
      ++call;
      EXPECT_THAT(Listed(), AnyOf("old.example", "new.example"));
      EXPECT_EQ(FileCount(), 1);
    }
    EXPECT_GT(call, 10);
  }
}

TEST_F(Writing, SurvivesRunningOutOfRoom) {
  EXPECT_EQ(InAChild([&] {
              std::signal(SIGXFSZ, SIG_IGN);
              const rlimit room{300, 300};
              setrlimit(RLIMIT_FSIZE, &room);
              return ErrorOf(Compile("new.example")).ends_with("File too large")
                         ? 0
                         : 1;
            }),
            0);
  EXPECT_EQ(Listed(), "old.example");
  EXPECT_EQ(FileCount(), 1);
}

TEST_F(Writing, SurvivesTwoCompilesAtOnce) {
  const auto keep_compiling = [this](const std::string& name) {
    for (int i = 0; i < 30; ++i) {
      EXPECT_OK(Compile(name));
      EXPECT_THAT(Listed(), AnyOf("one.example", "two.example"));
    }
  };
  std::thread other(keep_compiling, "two.example");
  keep_compiling("one.example");
  other.join();
  EXPECT_EQ(FileCount(), 1);
}

TEST_F(Writing, KeepsTheOwnerAndPermissions) {
  const uid_t owner = geteuid() == 0 ? 12345 : geteuid();
  ASSERT_EQ(chown(path_.c_str(), owner, -1), 0);
  ASSERT_EQ(chmod(path_.c_str(), 0640), 0);
  const mode_t mask = umask(077);
  EXPECT_OK(Compile("new.example"));
  umask(mask);
  struct stat info{};
  ASSERT_EQ(stat(path_.c_str(), &info), 0);
  EXPECT_EQ(info.st_mode & 0777, 0640);
  EXPECT_EQ(info.st_uid, owner);
}

TEST_F(Writing, FollowsALinkAndRefusesWhatIsNotAFile) {
  fs::create_symlink("list.sieve", folder_.Path("link"));
  EXPECT_OK(ReplaceFile(folder_.Path("link"), "text"));
  EXPECT_EQ(ReadFile(path_), "text");
  ASSERT_EQ(mkfifo(folder_.Path("fifo").c_str(), 0600), 0);
  EXPECT_THAT(ErrorOf(ReplaceFile(folder_.Path("fifo"), "text")),
              HasSubstr("not a regular file"));
}

}  // namespace
}  // namespace urlsieve::testing
