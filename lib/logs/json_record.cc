#include "logs/json_record.h"

#include <functional>

#include "base/bytes.h"
#include "base/strings.h"

namespace urlsieve::logs {
namespace {

using Token = io::TreeReader::Token;

constexpr size_t kMaxNameBytes = 256;

std::string NameOf(std::string_view parent, std::string_view key) {
  return Concat(parent, parent.empty() || key.empty() ? "" : ".",
                key.substr(0, kMaxNameBytes));
}

// The first and the last bytes, which are all the bytes of a name up to 16.
std::array<uint64_t, 2> EndsOf(std::string_view name) {
  const char* const end = name.data() + name.size();
  if (name.size() >= 8)
    return {LoadFixed<uint64_t>(name.data()), LoadFixed<uint64_t>(end - 8)};
  if (name.size() >= 4)
    return {LoadFixed<uint32_t>(name.data()), LoadFixed<uint32_t>(end - 4)};
  uint64_t bytes = 0;
  for (const uint8_t byte : name) bytes = bytes << 8 | byte;
  return {bytes, 0};
}

bool IsWithin(std::string_view part, std::string_view whole) {
  return std::less_equal()(whole.data(), part.data()) &&
         std::less()(part.data(), whole.data() + whole.size());
}

}  // namespace

bool JsonRecordReader::Read(std::string_view line, Values& values,
                            io::TextStore& store) {
  line_ = line;
  values_ = &values;
  store_ = &store;
  json_.Reset(line, 1);
  if (json_.Next() != Token::kObject) return false;
  ReadMembers("");
  return json_.Next() == Token::kEnd && json_.status().ok();
}

inline const JsonRecordReader::Member& JsonRecordReader::Find(
    std::string_view parent, std::string_view key) {
  key = key.substr(0, kMaxNameBytes);
  const std::array<uint64_t, 2> ends = EndsOf(key);
  Member& member =
      recent_[(ends[0] + 3 * ends[1] + parent.size()) * 0x9E3779B97F4A7C15 >>
              54];
  // Most members are told with no call to memcmp().
  if (member.ends[0] != ends[0] || member.ends[1] != ends[1] ||
      member.key.size() != key.size() ||
      member.parent.size() != parent.size() ||
      (key.size() > 16 && member.key != key) ||
      (!parent.empty() && member.parent != parent)) [[unlikely]] {
    const std::string name = NameOf(parent, key);
    member = {ends, std::string(parent), std::string(key),
              fields_.UsesOfName(name), fields_.HasNameUnder(name)};
  }
  return member;
}

void JsonRecordReader::ReadMembers(std::string_view name) {
  for (Token token; (token = json_.Next()) != Token::kEnd;) {
    const Member& member = Find(name, json_.key());
    if (token == Token::kScalar) {
      for (const Use use : member.uses) {
        const std::string_view text = json_.text();
        values_->Add(use, IsWithin(text, line_) ? text : store_->Keep(text));
      }
    } else if (member.leads_to_fields) {
      ReadMembers(NameOf(name, json_.key()));
    } else {
      json_.Skip(token);
    }
  }
}

void JsonRecordReader::ListFields(std::string_view line, Context& context) {
  json_.Reset(line, 1);
  if (json_.Next() == Token::kObject) ListMembers("", context);
}

void JsonRecordReader::ListMembers(const std::string& name, Context& context) {
  constexpr size_t kMaxFields = 4096;
  for (Token token; (token = json_.Next()) != Token::kEnd;) {
    if (token != Token::kScalar) {
      ListMembers(NameOf(name, json_.key()), context);
    } else if (!json_.text().empty() && context.fields.size() < kMaxFields) {
      context.fields.emplace_back(NameOf(name, json_.key()), json_.text());
    }
  }
}

}  // namespace urlsieve::logs
