#ifndef URLSIEVE_LOGS_PARSER_H_
#define URLSIEVE_LOGS_PARSER_H_

#include <memory>
#include <span>

#include "base/internal.h"
#include "logs/chunk.h"
#include "logs/fields.h"
#include "logs/record.h"

namespace urlsieve::logs {

// Turns chunks into records. Use one for each thread.
class URLSIEVE_INTERNAL Parser {
 public:
  // `fields` must outlive it.
  explicit Parser(const Fields& fields);
  ~Parser();

  // At least one for each line. They last until the next Parse(), or as long
  // as the chunk if that is less.
  std::span<const Record> Parse(const Chunk& chunk);

  // For a record of the last chunk.
  Context Describe(const Record& record, bool with_fields);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_PARSER_H_
