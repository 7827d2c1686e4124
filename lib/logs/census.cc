#include "logs/census.h"

#include <utility>

#include "absl/strings/str_join.h"
#include "base/strings.h"

namespace urlsieve::logs {

absl::Status Census::Add(const Chunk& chunk, std::span<const Record> records,
                         const Fields& fields) {
  for (size_t i = 0; i < records.size() && !has_url_; ++i) {
    has_record_ = true;
    has_url_ = records[i].kind == Record::Kind::kUrl;
    has_path_ |= records[i].kind == Record::Kind::kNoHost;
    has_readable_ |= !records[i].is_unreadable();
  }
  if (!chunk.ends_log) return absl::OkStatus();
  const Census log = std::exchange(*this, {});
  if (!chunk.status.ok() || log.has_url_ || !log.has_record_)
    return chunk.status;

  std::string why;
  if (log.has_path_) {
    why =
        "its requests have only a path; have the server log the host, or "
        "give it as in --url 'www.example.com{uri}'";
  } else if (!log.has_readable_) {
    why = "none could be read";
  } else {
    why = fields.chosen().empty()
              ? "name the fields with --url, as in '{host}{uri}'"
              : "none has " + absl::StrJoin(fields.chosen(), " or ");
    const std::string names = absl::StrJoin(chunk.layout->names, " ");
    if (names.find_first_not_of(' ') != names.npos) {
      why += "; its fields are " + names.substr(0, 500);
    }
  }
  return absl::InvalidArgumentError("no record has a URL or a host: " + why);
}

}  // namespace urlsieve::logs
