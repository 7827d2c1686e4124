// The RPZ export, served by real resolvers. Each has a root zone of its own
// that answers every name, so no query leaves the machine.
#include <gtest/gtest.h>

#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "remote/loopback.h"
#include "support/databases.h"
#include "support/files.h"
#include "support/status.h"
#include "urlsieve/compiler.h"
#include "urlsieve/exporter.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

constexpr int kRuleSets = 60;
constexpr int kNoSuchName = 3;

// The response code for a query of the name's address, or -1.
int Ask(const Socket& server, const std::string& name) {
  std::string query(
      "\0\0"
      "\0\1\1\0\0\1\0\0\0\0\0\0",
      14);
  for (const std::string& label : Entries(absl::StrSplit(name, '.'))) {
    query += static_cast<char>(label.size()) + label;
  }
  query.append("\0\0\1\0\1", 5);
  query[1] = static_cast<char>(query.size() - 2);
  std::array<uint8_t, 4096> reply{};
  if (send(server.fd(), query.data(), query.size(), MSG_NOSIGNAL) < 0 ||
      recv(server.fd(), reply.data(), 2, MSG_WAITALL) != 2 ||
      recv(server.fd(), reply.data(), reply[0] % 16 * 256 + reply[1],
           MSG_WAITALL) < 4) {
    return -1;
  }
  return reply[3] % 16;
}

class Resolvers : public ::testing::Test {
 protected:
  // Each set of rules has a domain of its own, with names up to four labels
  // below it.
  Resolvers() {
    std::mt19937 random(1);
    Compiler compiler;
    for (const std::string& top : Names("set", kRuleSets)) {
      Entries hosts = {top};
      for (size_t i = 0; i < 15; ++i)
        hosts.insert(hosts.end(), {"a." + hosts[i], "b." + hosts[i]});
      const auto entry = [&] {
        const size_t among = random() % 2 == 0 ? 3 : hosts.size();
        return (random() % 5 == 0 ? "=" : "") + hosts[random() % among];
      };
      for (const char* feed : {"one", "two"}) {
        std::string text = "# urlsieve rules\n" + entry() + "\n";
        for (size_t n = random() % 5; n > 0; --n) {
          const size_t kind = random() % 8;
          absl::StrAppend(&text, kind < 3 ? "@@" : "", entry(),
                          kind == 0 ? "\twide" : "", kind == 3 ? "\tlog" : "",
                          "\n");
        }
        EXPECT_OK(compiler.AddText(text, {.name = feed}));
      }
      EXPECT_OK(compiler.AddRule(entry(), {.allow = true}));
      if (random() % 3 == 0) {
        EXPECT_OK(compiler.AddRule(entry(), {.protect = true}));
      }
      for (const std::string& host : hosts)
        names_.insert(names_.end(), {host, "z." + host});
    }
    screener_.emplace(Must(std::move(compiler).Build()).database);
    std::string zone;
    Must(Export(*screener_->database(), "rpz",
                [&zone](std::string_view lines) { zone += lines; }));
    folder_.Write("policy.zone", zone + "ready.example CNAME .\n");
    folder_.Write("root.zone",
                  "$TTL 300\n. SOA ns. root. 1 3600 600 604800 300\n. NS ns.\n"
                  "ns. A 127.0.0.1\n*. A 192.0.2.1\n");
  }

  void ExpectAgreement(const std::string& command) {
    const Daemon daemon(folder_.path(), command, port_, SIGKILL);
    const Socket server;
    ASSERT_TRUE(server.Connect(port_));
    ASSERT_TRUE(Eventually([&] {
      return Ask(server, "ready.example") == kNoSuchName;
    })) << ReadFile(folder_.Path("server.log"));
    for (const std::string& name : names_) {
      const Result result = screener_->Check(name);
      ASSERT_EQ(Ask(server, name),
                result.verdict == Verdict::kBlocked ? kNoSuchName : 0)
          << name << " is " << Describe(result);
    }
    EXPECT_GT(screener_->counters().blocked, names_.size() / 5);
    EXPECT_GT(screener_->counters().allowed, names_.size() / 20);
  }

  TempDir folder_;
  const int port_ = Socket().port();
  Entries names_;
  std::optional<Screener> screener_;
};

TEST_F(Resolvers, BindAgreesWithTheDatabase) {
  if (access("/usr/sbin/named", X_OK) != 0)
    GTEST_SKIP() << "BIND is not installed";
  folder_.Write("named.conf",
                absl::StrCat(R"(
    controls {};
    options {
      directory "."; pid-file none; session-keyfile none;
      listen-on port )",
                             port_, R"( { 127.0.0.1; }; listen-on-v6 { none; };
      query-source address 127.0.0.1; notify no; dnssec-validation no;
      response-policy { zone "policy"; };
    };
    zone "." { type primary; file "root.zone"; };
    zone "policy" { type primary; file "policy.zone"; };)"));
  ExpectAgreement("/usr/sbin/named -4 -g -n 1 -c named.conf");
}

TEST_F(Resolvers, UnboundAgreesWithTheDatabase) {
  if (access("/usr/sbin/unbound", X_OK) != 0)
    GTEST_SKIP() << "Unbound is not installed";
  folder_.Write("unbound.conf", absl::StrCat(R"(
    server:
      interface: 127.0.0.1@)",
                                             port_, R"(
      outgoing-interface: 127.0.0.1
      do-ip6: no
      username: ""
      chroot: ""
      directory: ""
      pidfile: ""
      use-syslog: no
      module-config: "respip iterator"
    auth-zone:
      name: "."
      zonefile: root.zone
      for-downstream: no
    rpz:
      name: policy
      zonefile: policy.zone
  )"));
  ExpectAgreement("/usr/sbin/unbound -d -c unbound.conf");
}

}  // namespace
}  // namespace urlsieve::testing
