#include "support/files.h"

#include <gtest/gtest.h>
#include <zlib.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace urlsieve::testing {

namespace fs = std::filesystem;

TempDir::TempDir() : path_(fs::temp_directory_path() / "urlsieve-XXXXXX") {
  EXPECT_NE(mkdtemp(path_.data()), nullptr) << path_;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TempDir::Write(const std::string& name,
                           std::string_view contents) const {
  const fs::path path = Path(name);
  fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  EXPECT_TRUE(file << contents << std::flush) << path;
  return path;
}

std::string ReadFile(const std::string& path) {
  std::string contents;
  gzFile file = gzopen(path.c_str(), "rb");
  EXPECT_NE(file, nullptr) << "cannot open " << path;
  char buffer[1 << 16];
  for (int size = 0; (size = gzread(file, buffer, sizeof buffer)) > 0;) {
    contents.append(buffer, size);
  }
  gzclose(file);
  return contents;
}

std::vector<std::string> SplitLines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

std::vector<std::string> ReadLines(const std::string& path) {
  return SplitLines(ReadFile(path));
}

std::string FromHex(std::string_view digits) {
  std::string bytes;
  for (size_t at = 0; at < digits.size(); at += 2) {
    bytes += static_cast<char>(
        std::stoi(std::string(digits.substr(at, 2)), nullptr, 16));
  }
  return bytes;
}

std::string SourcePath(const std::string& name) {
  return URLSIEVE_SOURCE_DIR "/" + name;
}

bool HasTestData() { return std::getenv("URLSIEVE_TEST_DATA") != nullptr; }

std::string DataPath(const std::string& name) {
  return std::getenv("URLSIEVE_TEST_DATA") + ("/" + name);
}

}  // namespace urlsieve::testing
