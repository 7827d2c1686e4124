// A log's records are in order, and each that cannot be read has no URL.
#include <cstdint>
#include <string_view>

#include "io/buffer.h"
#include "logs/parser.h"
#include "logs/reader.h"
#include "require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace logs = urlsieve::logs;
  using urlsieve::testing::Require;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  for (const char* pattern : {"", "{host}{2}"}) {
    const logs::Fields fields = logs::Fields::Choose(pattern).value();
    logs::Reader reader(urlsieve::io::MemorySource(bytes), fields,
                        logs::IfUnsure::kTakeLines);
    logs::Parser parser(fields);
    uint64_t line = 1;
    for (logs::Chunk chunk; reader.Next(chunk);) {
      const auto records = parser.Parse(chunk);
      Require(records.size() >= chunk.lines.size());
      for (const logs::Record& record : records) {
        Require(record.line >= line &&
                (record.url.empty() || !record.is_unreadable()));
        line = record.line;
        parser.Describe(record, /*with_fields=*/true);
      }
      if (chunk.ends_log) line = 1;
    }
  }
  return 0;
}
