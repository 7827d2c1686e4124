// Text, errors and the GIL, between Python and the library.
#ifndef URLSIEVE_TOOLS_PYTHON_INTERPRETER_H_
#define URLSIEVE_TOOLS_PYTHON_INTERPRETER_H_

#include <cxxabi.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "base/no_throw.h"
#include "base/strings.h"

namespace urlsieve::python {

namespace py = pybind11;

// Takes over a new reference, or raises the error that made it null.
inline py::object Own(PyObject* object) {
  if (object == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(object);
}

// Invalid UTF-8 becomes U+FFFD, as in the command's JSON.
inline py::object Str(std::string_view text) {
  return Own(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

inline void Check(const absl::Status& status) {
  if (status.ok()) return;
  PyObject* type = PyExc_OSError;
  switch (status.code()) {
    using enum absl::StatusCode;
    case kNotFound:
      type = PyExc_FileNotFoundError;
      break;
    case kPermissionDenied:
      type = PyExc_PermissionError;
      break;
    case kInvalidArgument:
    case kDataLoss:
    case kFailedPrecondition:
    case kOutOfRange:
    case kUnimplemented:
      type = PyExc_ValueError;
      break;
    default:
      if (absl::EndsWith(status.message(), OutOfMemory().message()))
        type = PyExc_MemoryError;
  }
  PyErr_SetObject(type, Str(FromAbsl(status.message())).ptr());
  throw py::error_already_set();
}

template <typename T>
T Check(absl::StatusOr<T> outcome) {
  Check(outcome.status());
  return *std::move(outcome);
}

// Runs `work`, which must not touch Python, while other threads run.
template <typename Work>
auto WithoutGil(const Work& work) {
  struct Released {
    ~Released() {
      try {
        PyEval_RestoreThread(thread);
      } catch (const abi::__forced_unwind&) {
        // Python is exiting, and ends a daemon thread by unwinding it. That
        // would abort here, or free objects with no GIL.
        while (true) pause();
      }
    }
    PyThreadState* thread = PyEval_SaveThread();
  } const released;
  return work();
}

// The bytes of a str or a bytes, which last as long as `object`. It may be
// replaced by another object. Null if it is of another type.
inline std::string_view BytesOf(py::object& object) {
  if (PyUnicode_Check(object.ptr())) {
    Py_ssize_t size = 0;
    if (const char* const text = PyUnicode_AsUTF8AndSize(object.ptr(), &size))
      return {text, static_cast<size_t>(size)};
    // Surrogates, such as those that stand for undecodable bytes.
    PyErr_Clear();
    PyObject* bytes =
        PyUnicode_AsEncodedString(object.ptr(), "utf-8", "surrogateescape");
    if (bytes == nullptr) {
      PyErr_Clear();
      bytes = PyUnicode_AsEncodedString(object.ptr(), "utf-8", "surrogatepass");
    }
    object = Own(bytes);
  }
  if (!PyBytes_Check(object.ptr())) return {};
  return {PyBytes_AS_STRING(object.ptr()),
          static_cast<size_t>(PyBytes_GET_SIZE(object.ptr()))};
}

[[noreturn]] inline void RefuseAsText(const std::string& what,
                                      py::handle object) {
  throw py::type_error(Concat(what, " must be str or bytes, not ",
                              Py_TYPE(object.ptr())->tp_name));
}

inline std::string_view TextOf(py::object& object) {
  const std::string_view text = BytesOf(object);
  if (text.data() == nullptr) RefuseAsText("the argument", object);
  return text;
}

// Reads an iterable of str and bytes, some at a time.
class Texts {
 public:
  explicit Texts(py::handle items) {
    // These iterate, but over letters and over the names of columns.
    if (PyUnicode_Check(items.ptr()) || PyBytes_Check(items.ptr()) ||
        py::getattr(items, "ndim", py::int_(1)).not_equal(py::int_(1))) {
      throw py::type_error(Concat("expected a sequence of str or bytes, not ",
                                  Py_TYPE(items.ptr())->tp_name));
    }
    iterator_ = Own(PyObject_GetIter(items.ptr()));
  }

  // Empty at the end. They last until the next call, with or without the GIL.
  // Taking the GIL back may take 5 ms, so they should be many.
  std::span<const std::string_view> Next(size_t most = 1 << 14) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    read_ += texts_.size();
    texts_.clear();
    owners_.clear();
    while (texts_.size() < most) {
      auto item =
          py::reinterpret_steal<py::object>(PyIter_Next(iterator_.ptr()));
      if (!item) {
        if (PyErr_Occurred()) throw py::error_already_set();
        break;
      }
      const std::string_view text = BytesOf(item);
      if (text.data() == nullptr)
        RefuseAsText(Concat("item ", read_ + texts_.size()), item);
      texts_.push_back(text);
      owners_.push_back(std::move(item));
    }
    return texts_;
  }

 private:
  py::object iterator_;
  std::vector<py::object> owners_;
  std::vector<std::string_view> texts_;
  size_t read_ = 0;
};

}  // namespace urlsieve::python

#endif  // URLSIEVE_TOOLS_PYTHON_INTERPRETER_H_
