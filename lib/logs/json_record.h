#ifndef URLSIEVE_LOGS_JSON_RECORD_H_
#define URLSIEVE_LOGS_JSON_RECORD_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/json.h"
#include "io/text_store.h"
#include "logs/fields.h"
#include "logs/record.h"

namespace urlsieve::logs {

// Reads the lines of JSON Lines. Not thread-safe.
class JsonRecordReader {
 public:
  // `fields` must outlive it.
  explicit JsonRecordReader(const Fields& fields) : fields_(fields) {}

  // False unless the line is one JSON object. The values point into the line
  // or into `store`.
  bool Read(std::string_view line, Values& values, io::TextStore& store);

  // Adds every value of the line to the context's fields.
  void ListFields(std::string_view line, Context& context);

 private:
  // What is known of a member, by the way to it.
  struct Member {
    std::array<uint64_t, 2> ends = {};  // Of the key.
    std::string parent;
    std::string key;
    Uses uses;
    bool leads_to_fields = true;
  };

  const Member& Find(std::string_view parent, std::string_view key);

  // These read to the end of the object or array that has just been opened.
  void ReadMembers(std::string_view name);
  void ListMembers(const std::string& name, Context& context);

  const Fields& fields_;
  io::JsonReader json_;
  // Records have the same few members again and again.
  std::array<Member, 1024> recent_;

  std::string_view line_;
  Values* values_ = nullptr;
  io::TextStore* store_ = nullptr;
};

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_JSON_RECORD_H_
