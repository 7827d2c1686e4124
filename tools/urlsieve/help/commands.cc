#include "help/commands.h"

#include <algorithm>

#include "base/strings.h"
#include "base/words.h"
#include "nearest.h"

namespace urlsieve::cli::help {
namespace {

// A command that is not named here comes under the last title.
constexpr std::pair<std::string_view, std::string_view> kJobs[] = {
    {"Keep a blocklist current", "init update status"},
    {"Screen URLs, files and logs", "check scan hunt"},
    {"Answer other programs", "serve squid"},
    {"Make and compare databases", "compile diff export"},
    {"Send a database to many machines", "keygen publish"},
    {"Understand a verdict or a database", "explain canon inspect"},
    {"Work with filters", "tune bloom"},
    {"Get help", ""}};

absl::Status NotACommand(std::string_view word,
                         std::span<const Entry* const> known) {
  const auto distance = [word](const Entry* entry) {
    return entry->word().starts_with(word) ? 1
                                           : EditDistance(word, entry->word());
  };
  const Entry* const nearest = std::ranges::min(known, {}, distance);
  return absl::InvalidArgumentError(
      Concat(word, " is not a command; ",
             distance(nearest) <= 2
                 ? Concat("did you mean `urlsieve ", nearest->usage.name, "`?")
                 : "see `urlsieve help`"));
}

}  // namespace

std::string_view Entry::brief() const {
  return std::string_view(usage.summary).substr(0, usage.summary.find(". "));
}

std::string_view Entry::word() const {
  return std::string_view(usage.name).substr(usage.name.find(' ') + 1);
}

std::vector<Entry>& Entries() {
  static std::vector<Entry> entries;
  return entries;
}

std::vector<const Entry*> EntriesIn(std::string_view group) {
  std::vector<const Entry*> inside;
  for (const Entry& entry : Entries()) {
    if (entry.usage.name ==
        Concat(group, group.empty() ? "" : " ", entry.word()))
      inside.push_back(&entry);
  }
  return inside;
}

std::vector<Job> Jobs() {
  std::vector<const Entry*> left = EntriesIn("");
  std::vector<Job> jobs;
  for (auto [title, names] : kJobs) {
    Job& job = jobs.emplace_back(title);
    while (!names.empty()) {
      const auto found = std::ranges::find(left, TakeWord(names), &Entry::word);
      job.entries.push_back(left.at(found - left.begin()));
      left.erase(found);
    }
  }
  jobs.back().entries = left;
  return jobs;
}

absl::StatusOr<const Entry*> Find(std::span<const std::string> words) {
  const Entry* entry = nullptr;
  for (const std::string& word : words) {
    if (word.starts_with('-') || (entry != nullptr && !entry->is_group()))
      break;
    const std::vector<const Entry*> known =
        EntriesIn(entry == nullptr ? "" : entry->usage.name);
    const auto found = std::ranges::find(known, word, &Entry::word);
    if (found == known.end()) return NotACommand(word, known);
    entry = *found;
  }
  return entry;
}

}  // namespace urlsieve::cli::help
