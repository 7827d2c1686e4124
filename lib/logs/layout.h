#ifndef URLSIEVE_LOGS_LAYOUT_H_
#define URLSIEVE_LOGS_LAYOUT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "logs/fields.h"

namespace urlsieve::logs {

// How the records of a log are written, from one header to the next.
struct Layout {
  enum class Syntax : uint8_t {
    kList,   // A line is a URL.
    kTable,  // CSV and its kin.
    kJson,   // JSON Lines.
    kZeek,
    kW3c,
    kSquid,
    kCommonLog,  // Of Apache, nginx and many more.
    kWords,      // Any other line, whose fields are known by number.
  };

  // Whether `line` is the "#fields" of Zeek or the "#Fields:" of a W3C log.
  static bool IsFieldsDirective(std::string_view line);

  // Whether it is that, or another line that changes how records are read.
  static bool IsDirective(std::string_view line);
  void TakeDirective(std::string_view line, const Fields& fields);

  // Names the columns, and finds their uses.
  void SetNames(std::vector<std::string> columns, const Fields& fields);

  // Has the cells of one column screened as they are, and no others.
  void ChooseCell(size_t index);

  Syntax syntax = Syntax::kList;
  char separator = '\t';
  std::vector<std::string> names = {};  // Empty strings with no header.
  // Of a table. What comes before it is a title. Zero for none.
  uint64_t header_line = 0;
  std::string unset = "-";  // Zeek's words for no value.
  std::string empty = "(empty)";

  struct Column {
    bool holds_url() const { return use.role < kQueryString; }

    size_t index;
    Use use;
  };
  std::vector<Column> used = {};  // In order.
};

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_LAYOUT_H_
