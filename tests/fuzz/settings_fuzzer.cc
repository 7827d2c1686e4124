// The input is each of the small files and options that an operator writes, or
// that a program of ours reads back.
#include <algorithm>

#include "feed/where.h"
#include "fleet/manifest.h"
#include "require.h"
#include "squid/metrics_file.h"
#include "support/files.h"
#include "update/config.h"
#include "update/state.h"
#include "url/unwrap.h"

namespace urlsieve::testing {
namespace {

void ReadAsOptions(const std::vector<std::string>& lines) {
  if (auto where = feed::Where::Parse(lines); where.ok()) {
    const std::vector<std::string_view> cells(lines.begin(), lines.end());
    where->Selects(cells, cells);
  }
  const auto wrappers = url::ParseWrappers(lines);
  if (!wrappers.ok() || wrappers->empty()) return;
  url::Targets targets;
  url::Unwrap(wrappers->front().host, "/", lines.back(), targets, *wrappers);
}

// Only a manifest with a good signature is parsed.
void ReadAsManifest(std::string_view bytes, const TempDir& folder) {
  static const auto key = *fleet::SecretKey::Read(folder.Write(
      "key", "urlsieve-secret-key " + std::string(43, 'A') + "=\n"));
  const std::string message = std::string("URLSMANI\1\0\0\0", 12).append(bytes);
  const std::string file = message + key.Sign(message);
  const auto manifest = fleet::Manifest::Verify(file, {&key.public_key(), 1});
  Require(!manifest.ok() ||
          fleet::Manifest::IsNamedLikeOurs(manifest->base_file()));
}

void Fuzz(std::string_view bytes) {
  static const TempDir folder;
  ReadAsOptions(SplitLines(bytes));
  ReadAsManifest(bytes, folder);
  const std::string path = folder.Write("state.json", bytes);
  cli::StateFolder(folder.path()).Load();
  fleet::PublicKey::Read(path).IgnoreError();
  if (const auto config = cli::ReadConfig(path); config.ok()) {
    Require(cli::ReadDatabaseSetting(path).value_or("") == config->database);
  }
  cli::squid::MetricsFile(path).Update({}, {}).IgnoreError();
}

}  // namespace
}  // namespace urlsieve::testing

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  urlsieve::testing::Fuzz({data, size});
  return 0;
}
