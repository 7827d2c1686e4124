// Makes the values that urlsieve/_results.py defines.
#ifndef URLSIEVE_TOOLS_PYTHON_RESULTS_H_
#define URLSIEVE_TOOLS_PYTHON_RESULTS_H_

#include <pybind11/pybind11.h>

#include <string>
#include <string_view>
#include <vector>

#include "common/scan.h"
#include "python/interpreter.h"
#include "urlsieve/compiler.h"
#include "urlsieve/filter.h"
#include "urlsieve/screener.h"

namespace urlsieve::python {

class Results {
 public:
  py::object Of(const Result& result) const {
    return result.verdict == Verdict::kClean ? clean_ : New(result);
  }

  py::object Of(const ScanResult& scan) const {
    return Make(Type("Scan"), Str(VerdictName(scan.verdict)),
                Passes(scan.verdict), Of(scan.findings), scan.omitted,
                Of(scan.unread));
  }

  py::object Of(const FilterInfo& info) const {
    return Make(Type("FilterInfo"), Str(FilterKindName(info.kind)), info.bits,
                info.keys, info.capacity, info.over_capacity, info.hashes,
                info.stages, info.fill, info.expected_error);
  }

  template <typename T>
  py::object Of(const std::vector<T>& items) const {
    py::tuple tuple(items.size());
    for (size_t i = 0; i < items.size(); ++i)
      PyTuple_SET_ITEM(tuple.ptr(), i, Of(items[i]).release().ptr());
    return Untracked(tuple);
  }

  // All clean URLs share this one.
  const py::object& clean() const { return clean_; }

 private:
  static py::object OrNone(std::string_view text) {
    return text.empty() ? py::none() : Str(text);
  }
  static py::object OrNone(const absl::Status& error) {
    return OrNone(FromAbsl(error.message()));
  }
  static py::object OrNone(int64_t time) {
    return time == 0 ? py::none() : py::cast(time);
  }

  // These tuples can be in no cycle. Counting them, the collector would go
  // through all of a program's objects again and again.
  static py::object Untracked(py::object tuple) {
    PyObject_GC_UnTrack(tuple.ptr());
    return tuple;
  }

  // As tuple.__new__(type, fields), which runs no Python code.
  template <typename... Fields>
  static py::object Make(const py::object& type, const Fields&... fields) {
    return Untracked(Own(PyTuple_Type.tp_new(
        reinterpret_cast<PyTypeObject*>(type.ptr()),
        py::make_tuple(py::make_tuple(fields...)).ptr(), nullptr)));
  }

  py::object Type(const char* name) const { return module_.attr(name); }

  py::object New(const Result& result) const {
    return Make(result_type_, Str(VerdictName(result.verdict)),
                Passes(result.verdict), OrNone(result.rule), Of(result.feeds),
                Of(result.listings), OrNone(result.reason),
                OrNone(result.cause));
  }

  static py::object Of(const std::string& text) { return Str(text); }
  static py::object Of(const HeldRule& held) { return Str(held.rule); }

  py::object Of(const Listing& listing) const {
    const Details& details = listing.details;
    return Make(listing_type_, Str(listing.rule), Str(listing.feed),
                Str(RuleKindName(listing.action)), OrNone(details.threat),
                OrNone(details.reference), OrNone(details.first_seen),
                OrNone(details.expires), listing.stands());
  }

  py::object Of(const KeptFinding& finding) const {
    return Make(Type("Finding"), Str(finding.url), Str(finding.part),
                finding.offset, Str(EncodingName(finding.encodings)),
                Of(finding.result));
  }

  py::object Of(const UnreadPart& unread) const {
    return Make(Type("UnreadPart"), Str(unread.part), OrNone(unread.cause));
  }

  py::object Of(const SourceStatus& source) const {
    return Make(Type("Source"), Str(source.name), OrNone(source.made_at),
                source.is_stale(), source.reloads, source.failures,
                OrNone(source.error));
  }

  py::object Of(const Remark& remark) const {
    return Make(Type("Remark"), Str(remark.reason), remark.count,
                remark.examples.at(0).line);
  }

  py::object Of(const FeedReport& feed) const {
    return Make(Type("FeedReport"), Str(feed.name), Str(feed.format),
                feed.records, feed.rules, Of(feed.skipped), Of(feed.narrowed),
                Of(feed.warnings), Of(feed.held_back));
  }

  static Result Clean() {
    Result result;
    result.verdict = Verdict::kClean;
    return result;
  }

  py::module_ module_ = py::module_::import("urlsieve._results");
  py::object result_type_ = Type("Result");
  py::object listing_type_ = Type("Listing");
  py::object clean_ = New(Clean());
};

}  // namespace urlsieve::python

#endif  // URLSIEVE_TOOLS_PYTHON_RESULTS_H_
