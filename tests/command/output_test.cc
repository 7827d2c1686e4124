// What `compile -o` may replace.
#include <gmock/gmock.h>

#include "support/databases.h"
#include "support/shell.h"

namespace urlsieve::testing {
namespace {

using ::testing::HasSubstr;

TEST(Output, ReplacesOnlyADatabaseOrNothing) {
  const TempDir folder;
  folder.Write("list", "a.test\n");
  const auto compile_over = [&folder](const std::string& bytes) {
    folder.Write("out", bytes);
    return Shell(folder, "urlsieve compile list -o out");
  };
  for (const std::string& other :
       Entries{"b.test\n", "x", "URLSIEVE feed\nb.test\n",
               std::string("PK\0\0", 4)}) {
    EXPECT_THAT(compile_over(other).err,
                HasSubstr("out: is not a urlsieve database"));
    EXPECT_EQ(ReadFile(folder.Path("out")), other);
  }
  const std::string whole = DatabaseBytes({"b.test"});
  for (const std::string& damaged :
       Entries{"", whole.substr(0, 5), whole.substr(0, 100),
               "X" + whole.substr(1), std::string(4096, '\0')}) {
    EXPECT_EQ(compile_over(damaged).exit_code, 0);
  }
}

TEST(Output, IsCheckedBeforeAnyFeedIsRead) {
  const TempDir folder;
  EXPECT_EQ(Shell(folder, "urlsieve compile missing -o nowhere/db").err,
            "urlsieve: nowhere/db: cannot write in its folder: No such file or "
            "directory\n");
}

}  // namespace
}  // namespace urlsieve::testing
