// The module urlsieve._native, as urlsieve/_native.pyi declares it. It is one
// file because pybind11 is slow to compile.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "common/counters.h"
#include "common/open.h"
#include "common/scan.h"
#include "python/interpreter.h"
#include "python/results.h"
#include "urlsieve/compiler.h"
#include "urlsieve/filter.h"
#include "urlsieve/status_macros.h"
#include "urlsieve/url.h"

namespace urlsieve::python {
namespace {

using Path = std::filesystem::path;
using Seconds = std::optional<double>;
using Strings = std::vector<std::string>;
using py::literals::operator""_a;

const Results* results = nullptr;  // Never freed: Python may be gone by then.

void SetTime(Seconds seconds, std::chrono::milliseconds& target) {
  if (!seconds) return;
  if (!(*seconds >= 0.001 && *seconds <= 86'400))
    throw py::value_error("a time must be from 0.001 seconds to a day");
  target = std::chrono::round<std::chrono::milliseconds>(
      std::chrono::duration<double>(*seconds));
}

void DefineOptions(py::module_& module) {
  py::class_<FeedFile>(module, "FeedFile")
      .def(py::init([](const Path& path, const std::string& role,
                       const std::string& name, const std::string& format,
                       const std::string& column, const Strings& where,
                       const std::string& encoding) {
             return FeedFile{path,
                             {.allow = role == "allow",
                              .protect = role == "protect",
                              .log = role == "log",
                              .trust = role == "trust",
                              .name = name,
                              .format = format,
                              .column = column,
                              .where = where,
                              .encoding = encoding}};
           }),
           "path"_a, "role"_a, "name"_a, "format"_a, "column"_a, "where"_a,
           "encoding"_a);

  py::class_<RemoteOptions>(module, "RemoteOptions")
      .def(py::init([](const std::vector<Path>& keys, const Path& cache_dir,
                       const Path& ca_file, const Strings& headers,
                       Seconds timeout, Seconds poll_interval) {
        RemoteOptions remote = {.ca_file = ca_file,
                                .headers = headers,
                                .public_key_files = {keys.begin(), keys.end()},
                                .cache_dir = cache_dir};
        SetTime(timeout, remote.timeout);
        SetTime(poll_interval, remote.poll_interval);
        return remote;
      }));

  py::class_<ScreenerOptions>(module, "ScreenerOptions")
      .def(py::init([](Seconds reload_interval, bool keep_trying, bool preload,
                       bool filter_only, const Strings& wrappers) {
        ScreenerOptions options = {.filter_only = filter_only,
                                   .preload = preload,
                                   .keep_trying = keep_trying,
                                   .wrappers = wrappers};
        SetTime(reload_interval, options.reload_interval);
        return options;
      }));
}

Screener Open(const Path& database, const std::vector<FeedFile>& lists,
              const RemoteOptions& remote, const ScreenerOptions& options) {
  return Check(WithoutGil(
      [&] { return OpenScreener(database, lists, remote, options); }));
}

// Most URLs are cleared in less time than it takes to hand over the GIL.
py::object CheckOne(const Screener& screener, py::object object) {
  const std::string_view url = TextOf(object);
  if (const std::optional<Result> result = screener.TryCheck(url))
    return results->Of(*result);
  return results->Of(WithoutGil([&] { return screener.Check(url); }));
}

// The results that are not clean, each with its place.
std::vector<std::pair<size_t, Result>> Hits(
    const Screener& screener, std::span<const std::string_view> urls) {
  std::vector<std::pair<size_t, Result>> hits;
  std::vector<Result> batch(std::min<size_t>(urls.size(), 1024));
  for (size_t start = 0; start < urls.size(); start += batch.size()) {
    const size_t count = std::min(batch.size(), urls.size() - start);
    screener.CheckBatch(urls.subspan(start, count), batch);
    for (size_t i = 0; i < count; ++i) {
      if (batch[i].verdict != Verdict::kClean)
        hits.emplace_back(start + i, std::move(batch[i]));
    }
  }
  return hits;
}

py::list CheckMany(const Screener& screener, py::handle items) {
  py::list answers;
  Texts texts(items);
  for (auto urls = texts.Next(); !urls.empty(); urls = texts.Next()) {
    const auto hits = WithoutGil([&] { return Hits(screener, urls); });
    const size_t start = answers.size();
    for (size_t i = 0; i < urls.size(); ++i) answers.append(results->clean());
    for (const auto& [place, result] : hits)
      answers[start + place] = results->Of(result);
  }
  return answers;
}

py::object Scan(const Screener& screener, py::handle data,
                uint64_t max_findings) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(data.ptr(), &buffer, PyBUF_SIMPLE) != 0)
    throw py::error_already_set();
  const absl::Cleanup release = [&buffer] { PyBuffer_Release(&buffer); };
  const std::string_view bytes(static_cast<char*>(buffer.buf), buffer.len);
  return results->Of(
      WithoutGil([&] { return ScanBytes(screener, bytes, max_findings); }));
}

py::dict CountersOf(const Screener& screener) {
  py::dict counters;
  for (const auto& [name, value] : NamedCounters(screener.counters()))
    counters[Str(name)] = value;
  return counters;
}

void DefineScreener(py::module_& module) {
  py::class_<Screener>(module, "Screener")
      .def(py::init(&Open))
      .def("check", CheckOne, "url"_a,
           "Screens a URL, and each link that it wraps.")
      .def("check_many", CheckMany, "urls"_a,
           "The same for many URLs, in order, and faster.")
      .def("scan", Scan, "data"_a, py::kw_only(), "max_findings"_a = 1000,
           "Unpacks bytes, and screens the URLs in them.")
      .def("counters", CountersOf, "Totals over all threads and reloads.")
      .def(
          "reload",
          [](Screener& screener) {
            return Check(WithoutGil([&] { return screener.Reload(); }));
          },
          "Takes up what has changed, and says whether anything had. After an "
          "error, the old rules stay in use.")
      .def(
          "sources",
          [](const Screener& screener) {
            return results->Of(
                Check(WithoutGil([&] { return screener.sources(); })));
          },
          "How the database and the lists have fared.")
      .def("is_ready", &Screener::is_ready,
           "Whether every source has given rules that can be relied on.");
}

py::object Compile(const std::vector<FeedFile>& files, const Path& output,
                   bool empty, bool shrunk, bool dropped, bool unread,
                   bool cut) {
  const auto compile = [&]() -> absl::StatusOr<CompileReport> {
    Compiler compiler({.accept_empty = empty,
                       .accept_shrunk = shrunk,
                       .accept_dropped = dropped,
                       .accept_unread = unread,
                       .accept_cut = cut});
    URLSIEVE_TRY(compiler.AddFiles(files));
    return std::move(compiler).Write(output);
  };
  return results->Of(Check(WithoutGil(compile)).feeds);
}

py::list MayContainMany(const Filter& filter, py::handle items) {
  py::list answers;
  Texts texts(items);
  for (auto keys = texts.Next(); !keys.empty(); keys = texts.Next()) {
    const auto batch = std::make_unique<bool[]>(keys.size());
    filter.MayContainBatch(keys, {batch.get(), keys.size()});
    for (size_t i = 0; i < keys.size(); ++i) answers.append(batch[i]);
  }
  return answers;
}

// A Bloom filter has no lock of its own, so these keep the GIL.
void DefineFilterBases(py::module_& module) {
  const auto to_bytes = [](const Filter& filter) {
    return py::bytes(filter.Serialize());
  };
  py::class_<Filter>(module, "Filter", "An approximate set of str or bytes.")
      .def_static(
          "load", [](const Path& path) { return Check(Filter::Load(path)); },
          "path"_a)
      .def_static(
          "from_bytes",
          [](const py::bytes& data) {
            return Check(Filter::Deserialize(data));
          },
          "data"_a)
      .def(
          "save",
          [](const Filter& filter, const Path& path) {
            Check(filter.Save(path));
          },
          "path"_a)
      .def("__bytes__", to_bytes)
      .def("__contains__",
           [](const Filter& filter, py::object key) {
             return filter.MayContain(TextOf(key));
           })
      .def("may_contain_many", MayContainMany, "keys"_a)
      .def("info",
           [](const Filter& filter) { return results->Of(filter.info()); });

  py::class_<BloomFilter, Filter>(module, "BloomFilter")
      .def(
          "add",
          [](BloomFilter& filter, py::object key) { filter.Add(TextOf(key)); },
          "key"_a)
      .def(
          "update",
          [](BloomFilter& filter, py::handle items) {
            Texts texts(items);
            for (auto keys = texts.Next(); !keys.empty(); keys = texts.Next())
              filter.AddBatch(keys);
          },
          "keys"_a);
}

template <typename Kind>
auto DefineFixedFilter(py::module_& module, const char* name) {
  return py::class_<Kind, BloomFilter>(module, name)
      .def(py::init([](uint64_t capacity, double error) {
             return Check(Kind::WithCapacity(capacity, error));
           }),
           "capacity"_a, "error"_a = 0.01)
      .def_static(
          "with_bits",
          [](uint64_t bits, int hashes) {
            return Check(Kind::WithBits(bits, hashes));
          },
          "bits"_a, "hashes"_a = 7);
}

template <auto make, typename Size>
RibbonFilter NewRibbon(py::handle items, Size size) {
  Texts texts(items);
  const auto keys = texts.Next(SIZE_MAX);
  return Check(WithoutGil([&] { return make(keys, size); }));
}

void DefineFilters(py::module_& module) {
  DefineFilterBases(module);
  DefineFixedFilter<SlicedFilter>(module, "SlicedFilter");
  DefineFixedFilter<ClassicFilter>(module, "ClassicFilter")
      .def_static(
          "load_bit_file",
          [](const Path& path) {
            return Check(ClassicFilter::LoadBitFile(path));
          },
          "path"_a)
      .def(
          "save_bit_file",
          [](const ClassicFilter& filter, const Path& path) {
            Check(filter.SaveBitFile(path));
          },
          "path"_a);

  const ScalableOptions usual;
  py::class_<ScalableFilter, BloomFilter>(module, "ScalableFilter")
      .def(py::init([](uint64_t capacity, double error, double growth,
                       double tightening) {
             return Check(
                 ScalableFilter::Create({capacity, error, growth, tightening}));
           }),
           "initial_capacity"_a = usual.initial_capacity,
           "error"_a = usual.error, "growth"_a = usual.growth,
           "tightening"_a = usual.tightening);

  py::class_<RibbonFilter, Filter>(module, "RibbonFilter")
      .def(py::init(&NewRibbon<RibbonFilter::WithError, double>), "keys"_a,
           "error"_a = 0.01)
      .def_static("with_bits", &NewRibbon<RibbonFilter::WithBits, uint64_t>,
                  "keys"_a, "bits"_a);
}

PYBIND11_MODULE(_native, module) {
  results = new Results;
  module.attr("__version__") = URLSIEVE_VERSION;
  module.def(
      "canonicalize",
      [](py::object url) { return Str(Check(Canonicalize(TextOf(url)))); },
      "url"_a,
      "The form in which URLs and rules are compared: a key, never a URL to "
      "fetch. Raises ValueError for what is not a web URL.");
  DefineOptions(module);
  DefineScreener(module);
  DefineFilters(module);
  module.def("compile", Compile);
}

}  // namespace
}  // namespace urlsieve::python
