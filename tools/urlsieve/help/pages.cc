#include "help/pages.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/strings.h"
#include "base/words.h"

namespace urlsieve::cli::help {
namespace {

constexpr size_t kWidth = 80;

// `label`, and then `text` in a column that starts at `indent`.
std::string Row(std::string_view label, std::string_view text, size_t indent) {
  std::string done;
  std::string line(label);
  if (!line.empty() && line.size() + 2 > indent)
    done = std::exchange(line, "") + '\n';
  line.resize(indent, ' ');
  while (!text.empty()) {
    const std::string_view word = TakeWord(text);
    if (line.size() > indent && line.size() + 1 + word.size() > kWidth) {
      done += std::exchange(line, std::string(indent, ' ')) + '\n';
    }
    line.append(line.size() > indent ? " " : "").append(word);
  }
  return done + line + '\n';
}

std::string Label(const Parameter& parameter) {
  return Concat(absl::StrJoin(parameter.flags, ", "),
                parameter.flags.empty() || parameter.value.empty() ? "" : " ",
                parameter.value);
}

std::string Description(const Parameter& parameter) {
  return Concat(
      parameter.help, parameter.choices.empty() ? "" : ": ",
      absl::StrJoin(parameter.choices, ", "),
      parameter.repeats && !parameter.flags.empty() ? ". May be repeated" : "");
}

std::string Synopsis(const Entry& entry) {
  if (entry.is_group())
    return Concat("urlsieve ", entry.usage.name, " COMMAND");
  std::string options;
  std::string arguments;
  for (const Parameter& each : entry.parameters) {
    if (!each.flags.empty()) {
      if (each.is_required)
        options += Concat(" ", each.flags[0], " ", each.value);
      continue;
    }
    const std::string name = each.value + (each.repeats ? "..." : "");
    arguments += each.is_required ? " " + name : " [" + name + "]";
  }
  return Concat("urlsieve ", entry.usage.name, " [OPTIONS]", options,
                arguments);
}

std::string Listed(std::string_view title,
                   std::span<const Entry* const> entries) {
  std::string text = Concat("\n", title, ":\n");
  for (const Entry* entry : entries)
    text += Row(Concat("  ", entry->word()), entry->brief(), 14);
  return text;
}

std::string Overview() {
  std::string text =
      "Screens URLs against malicious-URL blocklists.\n"
      "Usage: urlsieve COMMAND [OPTIONS]\n";
  for (const auto& [title, entries] : Jobs()) text += Listed(title, entries);
  return text +
         "\n`urlsieve help COMMAND` describes a command.\n"
         "`urlsieve --version` prints the version.\n";
}

// A line of text that roff takes as it is.
std::string Roff(std::string_view text) {
  return Concat(
      "\\&",
      absl::StrReplaceAll(
          ToAbsl(text),
          {{"\\", "\\e"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"-", "\\-"}}),
      "\n");
}

std::string ManSection(const Entry& entry) {
  std::string text;
  if (entry.is_group()) {
    for (const Entry* inner : EntriesIn(entry.usage.name))
      text += ManSection(*inner);
    return text;
  }
  text = ".SS\n" + Roff(Synopsis(entry)) + Roff(entry.usage.summary + ".");
  for (const Parameter& each : entry.parameters)
    text += ".TP\n.B\n" + Roff(Label(each)) + Roff(Description(each));
  return text + ".PP\nExample:\n.EX\n" + Roff(entry.usage.example) + ".EE\n";
}

}  // namespace

std::string Page(const Entry* entry) {
  if (entry == nullptr) return Overview();
  std::string text = Concat(Row("", entry->usage.summary + ".", 0),
                            "Usage: ", Synopsis(*entry), "\n");
  if (entry->is_group())
    text += Listed("Commands", EntriesIn(entry->usage.name));
  for (const bool of_options : {false, true}) {
    std::string rows;
    for (const Parameter& each : entry->parameters) {
      if (each.flags.empty() != of_options)
        rows += Row("  " + Label(each), Description(each), 26);
    }
    if (!rows.empty())
      text += (of_options ? "\nOptions:\n" : "\nArguments:\n") + rows;
  }
  return Concat(text, "\nExample:\n  ", entry->usage.example, "\n");
}

std::string ManSections() {
  std::string text;
  for (const auto& [title, entries] : Jobs()) {
    text +=
        Concat(".SH COMMANDS TO ", absl::AsciiStrToUpper(ToAbsl(title)), "\n");
    for (const Entry* entry : entries) text += ManSection(*entry);
  }
  return text;
}

}  // namespace urlsieve::cli::help
