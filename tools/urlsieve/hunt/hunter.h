#ifndef URLSIEVE_TOOLS_HUNT_HUNTER_H_
#define URLSIEVE_TOOLS_HUNT_HUNTER_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hunt/log_queue.h"
#include "hunt/report.h"
#include "logs/parser.h"
#include "urlsieve/screener.h"

namespace urlsieve::cli {

struct HuntPlan {
  const Screener& screener;
  const std::optional<Screener>& since;
  const logs::Fields& fields;
  bool all = false;
  bool summary = false;
  bool json = false;
};

// One thread's share of a hunt: it parses chunks, screens them and reports.
class Hunter {
 public:
  // Both must outlive it.
  Hunter(const HuntPlan& plan, HuntReport& report)
      : plan_(plan), report_(report), parser_(plan.fields) {}

  // Returns when the queue is empty, or the output has failed.
  void Run(LogQueue& queue);

 private:
  void Screen();
  void Judge(const logs::Record& record, const Result& result);
  bool WasKnown(std::string_view url, Verdict verdict) const;
  void AddLine(const logs::Record& record, const Result& result);
  void PrintInTurn();

  const HuntPlan& plan_;
  HuntReport& report_;
  logs::Parser parser_;

  logs::Chunk chunk_;
  LogQueue::Ticket ticket_;
  std::string log_;  // Its path, and its path in the archive.
  std::span<const logs::Record> records_;
  std::vector<std::string_view> urls_;
  std::vector<Result> results_;
  std::string lines_;
  HuntNews news_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_HUNT_HUNTER_H_
