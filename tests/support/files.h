#ifndef URLSIEVE_TESTS_SUPPORT_FILES_H_
#define URLSIEVE_TESTS_SUPPORT_FILES_H_

#include <string>
#include <string_view>
#include <vector>

namespace urlsieve::testing {

// A folder that is removed with all that it holds.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  ~TempDir();

  const std::string& path() const { return path_; }
  std::string Path(const std::string& name) const { return path_ + "/" + name; }

  // Writes a file in place, making its folders, and returns its path.
  std::string Write(const std::string& name, std::string_view contents) const;

 private:
  std::string path_;
};

// Both unpack gzip, and fail the test if the file cannot be read.
std::string ReadFile(const std::string& path);
std::vector<std::string> ReadLines(const std::string& path);

std::vector<std::string> SplitLines(std::string_view text);

std::string FromHex(std::string_view digits);

// A file of this project, by its path from the top.
std::string SourcePath(const std::string& name);

// Other people's data, which is found through $URLSIEVE_TEST_DATA.
bool HasTestData();
std::string DataPath(const std::string& name);

#define SKIP_WITHOUT_TEST_DATA()           \
  if (!::urlsieve::testing::HasTestData()) \
  GTEST_SKIP() << "URLSIEVE_TEST_DATA is not set"

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_SUPPORT_FILES_H_
