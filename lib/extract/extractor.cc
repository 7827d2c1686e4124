#include "extract/extractor.h"

#include <algorithm>
#include <utility>

#include "extract/url_ends.h"
#include "urlsieve/url.h"

namespace urlsieve::extract {
namespace {

// What a window sees before its first host: a scheme, and a few lines of
// base64.
constexpr uint64_t kLookBehind = 1024;

constexpr size_t kReadingsPerBatch = 256;

// Even, so that UTF-16 stays aligned.
uint64_t WindowBegin(uint64_t first_url) {
  return (std::max(first_url, kLookBehind) - kLookBehind) / 2 * 2;
}

}  // namespace

Extractor::Extractor(Sink sink, size_t step)
    : sink_(std::move(sink)), step_(step), searcher_(found_, input_.packed) {
  SelectPart(0, UINT64_MAX);
}

uint64_t Extractor::SelectPart(uint64_t begin, uint64_t end) {
  kept_.clear();
  readings_.clear();
  input_ = {.begin = WindowBegin(begin),
            .end = begin + step_,
            .reported = begin,
            .limit = std::max(begin, end)};
  return input_.begin;
}

bool Extractor::Feed(std::string_view chunk) {
  Consume(chunk, false);
  return !input_.stopped;
}

std::string_view Extractor::Finish(std::string_view chunk) {
  Consume(chunk, true);
  const std::string_view packed_format = input_.packed.format();
  SelectPart(0, UINT64_MAX);
  return packed_format;
}

void Extractor::Consume(std::string_view chunk, bool last) {
  const uint64_t chunk_begin = input_.begin + kept_.size();
  const uint64_t chunk_end = chunk_begin + chunk.size();
  const auto keep_up_to = [&](uint64_t end) {
    const uint64_t from = input_.begin + kept_.size();
    kept_ += chunk.substr(from - chunk_begin, end - from);
  };
  while (!input_.stopped) {
    const bool more = chunk_end >= input_.end;
    if (!more && !last) return keep_up_to(chunk_end);
    const uint64_t begin = input_.begin;
    const uint64_t end = std::min(input_.end, chunk_end);
    if (begin >= chunk_begin) {
      SearchWindow(chunk.substr(begin - chunk_begin, end - begin), more);
    } else {
      keep_up_to(end);
      SearchWindow(kept_, more);
    }
    if (!more) return;
    kept_.erase(0, input_.begin - begin);
  }
}

void Extractor::SearchWindow(std::string_view window, bool more) {
  if (input_.begin == 0) input_.packed.SeeInputStart(window);
  found_.list.clear();
  found_.text.clear();
  const size_t from = input_.reported - input_.begin;
  size_t to = std::max(from, searcher_.Search(window, more, input_.in_body));
  // A URL that is still unfinished at the limit is taken as far as it goes.
  if (window.size() > to + kMaxUrlBytes) to = window.size() - kMaxUrlBytes;
  Report(from, std::min<uint64_t>(to, input_.limit - input_.begin));

  input_.reported = input_.begin + to;
  input_.stopped |= input_.reported >= input_.limit;
  const uint64_t next_begin = WindowBegin(input_.reported);
  input_.in_body =
      next_begin - input_.begin > searcher_.open_body().value_or(SIZE_MAX);
  input_.begin = next_begin;
  // Growing by a share of what is searched again keeps the time linear.
  input_.end += std::max(step_, (window.size() - to) / 2);
}

void Extractor::Report(size_t from, size_t to) {
  SortByRank(found_.list);
  std::span<const Candidate> rest = found_.list;
  while (!rest.empty() && !input_.stopped) {
    // A URL belongs to the window that has its host, on which all decodings
    // agree, unless its start would be out of that window's sight.
    size_t count = 0;
    uint64_t place = rest[0].host_source;
    while (count < rest.size() &&
           rest[count].host_source == rest[0].host_source) {
      place = std::min(place, rest[count++].source + kLookBehind / 2);
    }
    if (place >= from && place < to) AddReadings(rest.first(count));
    rest = rest.subspan(count);
    if (readings_.size() >= kReadingsPerBatch) Deliver();
  }
  Deliver();
}

void Extractor::AddReadings(std::span<const Candidate> decodings) {
  const size_t first = readings_.size();
  for (const Candidate& candidate : decodings) {
    const std::string_view text = found_.TextOf(candidate);
    FindUrlEnds(candidate, text, ends_);
    const size_t earlier_count = readings_.size() - first;
    for (const uint32_t end : ends_) {
      const FoundUrl reading = {text.substr(0, end),
                                input_.begin + candidate.source,
                                candidate.encodings, readings_.size() == first,
                                candidate.may_hold_link};
      const auto earlier = std::span(readings_).subspan(first, earlier_count);
      const auto same = std::ranges::find(earlier, reading.url, &FoundUrl::url);
      if (same == earlier.end()) {
        readings_.push_back(reading);
      } else if ((reading.encodings & ~same->encodings) == 0) {
        // What was decoded lay outside this URL.
        same->encodings = reading.encodings;
      }
    }
  }
}

void Extractor::Deliver() {
  if (!readings_.empty()) input_.stopped = !sink_(readings_);
  readings_.clear();
}

}  // namespace urlsieve::extract
