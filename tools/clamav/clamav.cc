// An antivirus engine as urlsieve's host: libclamav unpacks mail, archives and
// documents, and a Scanner screens every layer. No signatures are needed.
//
//   urlsieve-clamav DB FILE...
#include <clamav.h>

#include <cstdint>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "urlsieve/scanner.h"

namespace {

// Whoever made the file chose its URLs and names. They must not forge a line.
std::string Printable(std::string_view text) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  std::string printable;
  for (const uint8_t byte : text) {
    if (byte >= ' ' && byte < 0x7F) {
      printable += static_cast<char>(byte);
    } else {
      printable += {'%', kHex[byte / 16], kHex[byte % 16]};
    }
  }
  return printable;
}

class Host {
 public:
  explicit Host(const urlsieve::Screener& screener)
      : scanner_(screener, [this](const urlsieve::Finding& finding) {
          Print(finding);
          return true;
        }) {}

  cl_error_t Start() {
    if (const cl_error_t error = cl_init(CL_INIT_DEFAULT)) return error;
    engine_.reset(cl_engine_new());
    if (engine_ == nullptr) return CL_EMEM;
    // A file that was clean before would not be unpacked again, and a URL that
    // has been listed since would be missed.
    if (const cl_error_t error =
            cl_engine_set_num(engine_.get(), CL_ENGINE_DISABLE_CACHE, 1)) {
      return error;
    }
    cl_engine_set_clcb_file_inspection(engine_.get(), InspectLayer);
    return cl_engine_compile(engine_.get());
  }

  void ScanFile(const char* path) {
    path_ = path;
    // libclamav calls a directory, a pipe or a device clean.
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
      return Doubt(error ? error.message() : "not a regular file");
    }
    cl_scan_options options = {};
    options.parse = ~0U;
    // Without these, what is too large or encrypted would pass as clean.
    options.general = CL_SCAN_GENERAL_HEURISTICS;
    options.heuristic = CL_SCAN_HEURISTIC_EXCEEDS_MAX |
                        CL_SCAN_HEURISTIC_ENCRYPTED_ARCHIVE |
                        CL_SCAN_HEURISTIC_ENCRYPTED_DOC;
    const char* alert = nullptr;
    const cl_error_t outcome = cl_scanfile_callback(
        path, &alert, nullptr, engine_.get(), &options, this);
    EnterLayer(0);
    if (outcome != CL_CLEAN) {
      Doubt(alert != nullptr ? alert : cl_strerror(outcome));
    }
  }

  // As clamscan's.
  int exit_code() const {
    if (blocked_) return 1;
    return in_doubt_ ? 2 : 0;
  }

 private:
  static cl_error_t InspectLayer(int /*fd*/, const char* /*type*/,
                                 const char** ancestors, size_t /*parent_size*/,
                                 const char* name, size_t size,
                                 const char* bytes, uint32_t depth,
                                 uint32_t /*attributes*/, void* context) {
    Host& host = *static_cast<Host*>(context);
    host.EnterLayer(depth);
    host.layer_ = host.path_;
    for (uint32_t level = 1; level <= depth; ++level) {
      const char* part = level < depth ? ancestors[level] : name;
      host.layer_.append(" > ").append(part != nullptr ? part : "(unnamed)");
    }
    if (bytes == nullptr) {
      host.Doubt("a layer could not be read");
    } else {
      host.packed_format_ = host.scanner_.Finish({bytes, size}).packed_format;
    }
    // CL_VIRUS would end the scan, and leave the layers within unseen.
    return CL_CLEAN;
  }

  // A compressed layer with no layer within it is one that libclamav passed by.
  void EnterLayer(uint32_t depth) {
    if (!packed_format_.empty() && depth <= depth_) {
      Doubt(layer_ + " was not unpacked (" + std::string(packed_format_) + ")");
    }
    packed_format_ = {};
    depth_ = depth;
  }

  void Print(const urlsieve::Finding& finding) {
    const urlsieve::Result& result = finding.result;
    blocked_ |= result.verdict == urlsieve::Verdict::kBlocked;
    in_doubt_ |= result.verdict == urlsieve::Verdict::kMaybe;
    std::cout << VerdictName(result.verdict) << '\t' << Printable(finding.url)
              << '\t' << Printable(result.rule) << '\t' << Printable(layer_)
              << '\t' << finding.offset << '\n';
  }

  void Doubt(std::string_view why) {
    in_doubt_ = true;
    std::cerr << Printable(path_) << ": not fully scanned: " << Printable(why)
              << '\n';
  }

  urlsieve::Scanner scanner_;
  std::unique_ptr<cl_engine, decltype(&cl_engine_free)> engine_ = {
      nullptr, cl_engine_free};
  std::string path_;
  std::string layer_;
  uint32_t depth_ = 0;
  std::string_view packed_format_;
  bool blocked_ = false;
  bool in_doubt_ = false;
};

int Fail(std::string_view message) {
  std::cerr << Printable(message) << '\n';
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return Fail("usage: urlsieve-clamav DB FILE...");
  const auto screener = urlsieve::Screener::Open(argv[1]);
  if (!screener.ok()) return Fail(std::string(screener.status().message()));
  Host host(*screener);
  if (const cl_error_t error = host.Start()) return Fail(cl_strerror(error));
  for (int i = 2; i < argc; ++i) host.ScanFile(argv[i]);
  return std::cout.flush() ? host.exit_code() : Fail("cannot write the output");
}
