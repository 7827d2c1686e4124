#ifndef URLSIEVE_FEED_HELD_FINDINGS_H_
#define URLSIEVE_FEED_HELD_FINDINGS_H_

#include <deque>

#include "feed/sink.h"
#include "io/text_store.h"

namespace urlsieve::feed {

// For a record that is not a line: reports show the finding's own text.
inline void Deliver(const Finding& finding, Sink& sink) {
  sink.At(finding.line, finding.text);
  sink.Take(finding);
}

// Findings that wait for the rest of their record, which may change them.
class HeldFindings {
 public:
  // Copies the finding's texts.
  void Add(const Finding& finding) {
    Finding& held = findings_.emplace_back(finding);
    auto& [threat, reference, first_seen, expires] = held.details;
    for (auto* text :
         {&held.text, &threat, &reference, &first_seen, &expires}) {
      *text = store_.Keep(*text);
    }
  }

  // A copy that lasts as long as the findings do.
  std::string_view Keep(std::string_view text) { return store_.Keep(text); }

  size_t size() const { return findings_.size(); }
  Finding& operator[](size_t index) { return findings_[index]; }
  void DropFrom(size_t index) { findings_.resize(std::min(index, size())); }

  void Deliver(Sink& sink) {
    for (const Finding& finding : findings_) feed::Deliver(finding, sink);
    findings_.clear();
    store_.Clear();
  }

 private:
  io::TextStore store_;
  std::deque<Finding> findings_;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_HELD_FINDINGS_H_
