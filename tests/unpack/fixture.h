#ifndef URLSIEVE_TESTS_UNPACK_FIXTURE_H_
#define URLSIEVE_TESTS_UNPACK_FIXTURE_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "base/strings.h"
#include "support/databases.h"
#include "support/files.h"
#include "support/shell.h"
#include "urlsieve/unpack.h"

namespace urlsieve::testing {

using Lines = std::vector<std::string>;

inline std::string Mail(const std::string& fields, const std::string& body) {
  return Concat("From: a@sender.test\r\nSubject: x\r\n", fields, "\r\n\r\n",
                body);
}

inline std::string MailWith(const std::string& name, const std::string& file) {
  return Mail("Content-Type: multipart/mixed; boundary=\"" + name + "\"",
              Concat("--", name,
                     "\r\nContent-Type: application/octet-stream; name=", name,
                     "\r\nContent-Transfer-Encoding: base64\r\n\r\n",
                     absl::Base64Escape(file), "\r\n--", name, "--\r\n"));
}

class Unpack : public ::testing::Test {
 protected:
  // A line for each finding, "VERDICT URL in PART", and for each part that was
  // not read, "unread PART: CAUSE". They are the same from memory and a reader.
  Lines Scan(std::string_view bytes, const UnpackOptions& options = {}) {
    Lines lines;
    UnpackingScanner scanner(
        screener_,
        [&lines](const Finding& found) {
          lines.push_back(Concat(VerdictName(found.result.verdict), " ",
                                 found.url, found.part.empty() ? "" : " in ",
                                 found.part));
          return true;
        },
        options);
    const auto finish = [&lines](const UnpackSummary& summary) {
      for (const auto& [part, cause] : summary.unread) {
        lines.push_back(Concat("unread ", part, ": ", cause.message()));
      }
      return std::exchange(lines, {});
    };
    Lines from_memory = finish(scanner.Scan(bytes));
    EXPECT_EQ(finish(scanner.Scan([&bytes](std::span<char> out) {
                const size_t size =
                    bytes.copy(out.data(), std::min<size_t>(out.size(), 9999));
                bytes.remove_prefix(size);
                return size;
              })),
              from_memory);
    return from_memory;
  }

  Lines ScanAll(std::string_view bytes) {
    return Scan(bytes, {.report_clean = true});
  }

  // What a script prints. It can use note.txt, which holds a listed URL.
  std::string Make(const std::string& script, std::string_view input = "") {
    folder_.Write("note.txt",
                  "see http://bad.example/x\n" + std::string(999, ' '));
    // Shell() would unpack an output that starts as gzip does.
    const Outcome outcome =
        Shell(folder_,
              "set -e -o pipefail; {\n" + script + "\n} > .out; echo; cat .out",
              input);
    EXPECT_EQ(outcome.exit_code, 0) << script << outcome.err;
    return outcome.out.substr(1);
  }

  TempDir folder_;
  Screener screener_{
      MakeDatabase({"bad.example", "files.example/u/1", "käse.example"})};
};

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_UNPACK_FIXTURE_H_
