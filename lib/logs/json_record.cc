#include "logs/json_record.h"

#include <functional>

#include "base/strings.h"

namespace urlsieve::logs {
namespace {

using Token = io::TreeReader::Token;

constexpr size_t kMaxNameBytes = 256;

std::string NameOf(std::string_view parent, std::string_view key) {
  return Concat(parent, parent.empty() || key.empty() ? "" : ".",
                key.substr(0, kMaxNameBytes));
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

const JsonRecordReader::Member& JsonRecordReader::Find(std::string_view parent,
                                                       std::string_view key) {
  key = key.substr(0, kMaxNameBytes);
  uint64_t bits = parent.size() << 8 | key.size();
  if (!key.empty()) {
    for (const size_t at : {size_t{0}, key.size() / 2, key.size() - 1}) {
      bits = bits << 8 | static_cast<uint8_t>(key[at]);
    }
  }
  Member& member = recent_[bits * 0x9E3779B97F4A7C15 >> 54];
  if (member.key != key || member.parent != parent) {
    const std::string name = NameOf(parent, key);
    member = {std::string(parent), std::string(key), fields_.UsesOfName(name),
              fields_.HasNameUnder(name)};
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
