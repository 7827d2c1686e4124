#include "feed/document.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/words.h"
#include "feed/entry.h"
#include "feed/file_names.h"
#include "feed/reasons.h"

namespace urlsieve::feed {
namespace {

constexpr size_t kMaxLabelWords = 4;
constexpr size_t kLeastSentenceWords = 6;

bool IsLiveLink(std::string_view entry) {
  return entry.contains('/') &&
         (entry.starts_with("http") || HasScheme(entry)) && !IsDefanged(entry);
}

// Whether more of its bare names are surely files than surely hosts.
bool MostlyNamesFiles(const Sample& sample) {
  const auto is_host = [](std::string_view line) {
    return IsHostName(line) && !IsFileName(line) && !MayBeFileName(line);
  };
  return std::ranges::count_if(sample.lines, IsFileName) >
         std::ranges::count_if(sample.lines, is_host);
}

// Takes the line's first word off it, if that is an entry.
std::string_view TakeLeadingEntry(std::string_view& line) {
  std::string_view rest = line;
  std::string_view word = TakeWord(rest);
  if (!IsEntry(word) || word.ends_with(':') || IsDefanged(word)) {
    rest = line;
    word = TakeCandidate(rest);
    // "name##.ad" and "name=value" are some other format's lines.
    const size_t end = line.size() - rest.size();
    if (word.empty() || !IsEntry(word) || line[end - 1] == '=') return {};
  }
  // Before other words, ".zip" is a type of file and no top-level domain.
  if (IsOnlyEnding(word)) return {};
  line = rest;
  return word;
}

}  // namespace

bool StartsWithEntry(std::string_view line) {
  return !SoleEntry(line).empty() || !TakeLeadingEntry(line).empty();
}

Document::Document(Feed& feed, Genre genre)
    : feed_(feed),
      sink_(feed.sink),
      genre_(genre),
      defangs_(DefangsHosts(feed.sample.head)),
      is_mixed_(genre != Genre::kList ||
                std::ranges::any_of(feed.sample.lines,
                                    [](auto& line) {
                                      return !IsEntry(line) || IsFileName(line);
                                    })),
      mostly_names_files_(MostlyNamesFiles(feed.sample)) {}

void Document::ReadHeading(std::string_view text, size_t level) {
  const Topic named = TopicOf(text);
  // A title tells what the report is about, not what comes next.
  const bool is_title = level == 1 && CountWords(text) > kMaxLabelWords;
  SetTopic(is_title ? Topic::kUnknown : named,
           std::min(level, topics_.size() - 2));
  after_prose_ = after_lead_in_ = false;
  if (IsDefanged(text)) ReadDefanged(text, topic());
}

void Document::SetTopic(Topic topic, size_t level) {
  std::fill(topics_.begin() + level, topics_.end(),
            topic == Topic::kUnknown ? topics_[level - 1] : topic);
  last_entry_line_ = 0;
}

void Document::ReadLine(std::string_view line, Style style) {
  // Most lines are a name and nothing else.
  if (topic() <= Topic::kIndicators && IsCanonicalName(line) &&
      !NamesFile(line, topic())) {
    after_prose_ = after_lead_in_ = false;
    ++sure_entries_;
    return sink_.AddVerbatim(line, {.may_be_word = genre_ != Genre::kList});
  }
  // Without markup to tell, a blank line ends a run of links.
  if (topic() == Topic::kReferences && last_entry_line_ != 0 &&
      sink_.line_number() > last_entry_line_ + 1) {
    SetTopic(Topic::kUnknown, topics_.size() - 1);
  }
  if (ReadLeadingEntries(line, style, topic())) return;
  if (style != Style::kCode && ReadLabelled(line)) return;
  if (!IsDefanged(line) || !ReadDefanged(line, topic())) ReadOther(line, style);
}

// "C2: bad.example", or "Loader - bad.example" under a heading of indicators.
bool Document::ReadLabelled(std::string_view line) {
  const std::string_view label =
      line.substr(0, std::min(line.find(": "), line.find(" - ")));
  if (label.size() == line.size() || CountWords(label) > kMaxLabelWords ||
      IsDefanged(label)) {
    return false;
  }
  const std::string_view rest = Trim(line.substr(label.size() + 2));
  Topic named = TopicOf(label);
  if (named == Topic::kUnknown) {
    if (topic() != Topic::kIndicators || MentionsBystander(line) ||
        SoleEntry(rest).empty()) {
      return false;
    }
    named = topic();
  }
  return ReadLeadingEntries(rest, Style::kBullet,
                            topic() == Topic::kBenign ? topic() : named);
}

void Document::ReadCitation() { sink_.Skip(kCitation); }

bool Document::ReadLeadingEntries(std::string_view line, Style style,
                                  Topic topic) {
  if (SplitEntries(line, entries_)) {
    // ".url https://bad.example/" has a type of file before its entry.
    if (IsOnlyEnding(entries_[0]) && !IsOnlyEnding(entries_.back())) {
      entries_.erase(entries_.begin());
    }
    // An address and a live name: the name is what the address resolves to.
    if (entries_.size() == 2 && IsAddressEntry(entries_[0]) &&
        IsHostName(entries_[1])) {
      entries_.pop_back();
    }
    for (const std::string_view entry : entries_) Take(entry, style, topic);
    return true;
  }
  std::string_view note = line;
  const std::string_view entry = TakeLeadingEntry(note);
  if (entry.empty()) return false;
  const bool is_defanged = IsDefanged(entry);
  // "vendor.example saw it first" is a sentence.
  if (genre_ != Genre::kList && topic != Topic::kIndicators && !is_defanged &&
      note.size() > 1 && note[0] == ' ' && absl::ascii_isalpha(note[1]) &&
      !IsAddressEntry(entry)) {
    return false;
  }
  Take(entry, style, topic);
  // A report's line may go on with the server's name, or with the next hop.
  if ((is_defanged || genre_ != Genre::kList) && IsDefanged(note)) {
    ReadDefanged(note, topic);
  }
  return true;
}

bool Document::ReadDefanged(std::string_view words, Topic topic) {
  const bool may_be_innocent = MentionsBystander(words);
  bool found = false;
  while (!words.empty()) {
    const std::string_view word = TakeCandidate(words);
    if (word.size() < 2 || !IsDefanged(word) || !IsEntry(word)) continue;
    found = true;
    if (may_be_innocent) {
      sink_.Skip({"in a remark that may call it innocent"});
    } else {
      Take(word, Style::kBullet, topic);
    }
  }
  return found;
}

void Document::ReadOther(std::string_view line, Style style) {
  ++other_lines_;
  Reason reason = WhyNoEntry(line);
  const size_t words = CountWords(line);
  const bool holds_entry = reason.not_understood;
  if (holds_entry && genre_ == Genre::kProse &&
      (words >= kLeastSentenceWords || style == Style::kCode ||
       topic() == Topic::kReferences || line.contains("://"))) {
    reason = {"only mentioned"};
  }
  sink_.Skip(reason);
  if (style != Style::kBare) return;

  const bool has_colon = line.ends_with(':');
  const bool has_capitals_only =
      std::ranges::none_of(line, absl::ascii_islower) &&
      std::ranges::any_of(line, absl::ascii_isupper);
  const bool may_be_heading = !holds_entry && reason.text == kNotAnEntry.text;
  const Topic named = may_be_heading ? TopicOf(line) : Topic::kUnknown;
  // In a list, a stray word must not silence the lines after it.
  const bool is_heading =
      may_be_heading &&
      (has_colon || (has_capitals_only && named != Topic::kBenign) ||
       (genre_ != Genre::kList && named != Topic::kUnknown &&
        words <= kMaxLabelWords));
  if (is_heading) SetTopic(named, topics_.size() - 1);
  after_prose_ = words > 2 && !is_heading;
  after_lead_in_ = may_be_heading && words > 1 && IntroducesCitation(line) &&
                   !(is_heading && named == Topic::kIndicators &&
                     words < kLeastSentenceWords);
}

bool Document::NamesFile(std::string_view entry, Topic topic) const {
  const bool expects_files =
      topic == Topic::kFiles ||
      (topic == Topic::kUnknown && mostly_names_files_ && !IsDefanged(entry));
  return (is_mixed_ && IsFileName(entry)) ||
         (expects_files && MayBeFileName(entry));
}

Reason Document::Objection(std::string_view entry, Style style,
                           Topic topic) const {
  if (topic == Topic::kBenign && !feed_.options.overrides()) return kBenign;
  if (NamesFile(entry, topic)) return kFileName;
  if (is_mixed_ && IsAnalysisLink(entry)) return kCitation;
  if (genre_ == Genre::kList && style == Style::kBare && !after_lead_in_ &&
      !(after_prose_ && defangs_) && topic != Topic::kReferences) {
    return {};
  }
  if (IsDefanged(entry) || IsAddressEntry(entry)) return {};
  // In a report, ".ssh" and "*.zip" are not top-level domains.
  if ((genre_ == Genre::kProse || topic == Topic::kFiles) &&
      IsOnlyEnding(entry)) {
    return kFileName;
  }
  if (!IsLiveLink(entry)) {
    if (genre_ == Genre::kList) return {};
    if (topic == Topic::kFiles && IsHostName(entry)) {
      return {"under a heading of files", true};
    }
    return topic == Topic::kReferences ? kCitation : Reason();
  }
  if (topic == Topic::kReferences || after_lead_in_) return kCitation;
  if (style == Style::kCode) return {};
  if (topic == Topic::kIndicators) {
    if (!defangs_ || (style == Style::kBare && !after_prose_)) return {};
    return {"a live link, where the others are defanged"};
  }
  return style == Style::kBare && !defangs_ && !after_prose_ ? Reason()
                                                             : kCitation;
}

void Document::Take(std::string_view entry, Style style, Topic topic) {
  const Reason objection = Objection(entry, style, topic);
  after_prose_ = after_lead_in_ = false;
  last_entry_line_ = sink_.line_number();
  if (!objection.text.empty()) return sink_.Skip(objection);
  const bool is_doubtful =
      sure_entries_ == 0 && topic != Topic::kIndicators && IsLiveLink(entry);
  ++(is_doubtful && doubtful_links_ < 3 ? doubtful_links_ : sure_entries_);
  sink_.Add(entry,
            {.may_be_word = genre_ != Genre::kList && IsHostName(entry)});

  // A separator after a path may be left over from a table, or be in the URL.
  const std::string_view line = sink_.line();
  if (entry.data() == line.data() && entry.size() < line.size() &&
      line.find_first_not_of(kSeparators, entry.size()) == line.npos &&
      Front(entry) != entry) {
    sink_.Add(line, {.is_extra = true});
  }
}

absl::Status Document::Finish() const {
  if (sure_entries_ > 0 || doubtful_links_ == 0 ||
      other_lines_ <= (genre_ == Genre::kProse ? 0 : doubtful_links_) ||
      !feed_.options.format.empty()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      "yields only a link among other text, which looks like a citation; if it "
      "is an entry, name the format with --format");
}

}  // namespace urlsieve::feed
