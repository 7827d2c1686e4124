// Unpacking finds the same from memory and from a reader, and does not call an
// input clean when a listed URL follows it in plain sight.
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "require.h"
#include "support/databases.h"
#include "urlsieve/unpack.h"

namespace urlsieve::testing {
namespace {

struct Scanned {
  std::vector<std::string> urls;
  size_t unread = 0;

  bool operator==(const Scanned&) const = default;
};

template <typename Input>
Scanned Scan(const Input& input) {
  static const Screener screener(MakeDatabase({"bad.example"}));
  Scanned scanned;
  UnpackingScanner scanner(screener, [&](const Finding& finding) {
    scanned.urls.emplace_back(finding.url);
    return true;
  });
  scanned.unread = scanner.Scan(input).unread.size();
  return scanned;
}

void Check(std::string_view bytes) {
  const std::string planted =
      std::string(bytes) + "\n\n <http://bad.example/x>\n";
  const Scanned whole = Scan(planted);
  Require(!whole.urls.empty() || whole.unread > 0);
  std::string_view rest = planted;
  Require(whole == Scan(UnpackingScanner::Reader([&rest](std::span<char> out) {
            const size_t size =
                rest.substr(0, 100).copy(out.data(), out.size());
            rest.remove_prefix(size);
            return size;
          })));
}

}  // namespace
}  // namespace urlsieve::testing

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  urlsieve::testing::Check({reinterpret_cast<const char*>(data), size});
  return 0;
}
