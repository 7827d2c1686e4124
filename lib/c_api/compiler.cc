#include "urlsieve/compiler.h"

#include <optional>
#include <utility>
#include <vector>

#include "c_api/handles.h"

using urlsieve::Compiler;
using urlsieve::CompileReport;
using urlsieve::c_api::Create;
using urlsieve::c_api::Guard;
using urlsieve::c_api::IsArray;
using urlsieve::c_api::OrEmpty;

struct urlsieve_compiler {
  // Empty once its work has ended, or an exception has left half a feed in it.
  std::optional<Compiler> compiler;
  CompileReport report = {};
  std::vector<urlsieve_remark> remarks = {};
  std::optional<urlsieve_report> view = {};
};

namespace {

urlsieve::FeedOptions FeedOf(const urlsieve_feed_options* options) {
  if (options == nullptr) return {};
  return {.allow = options->allow,
          .protect = options->protect,
          .log = options->log,
          .trust = options->trust,
          .name = OrEmpty(options->name),
          .format = OrEmpty(options->format),
          .column = OrEmpty(options->column)};
}

absl::StatusOr<Compiler> Take(urlsieve_compiler& handle) {
  if (!handle.compiler) {
    return absl::FailedPreconditionError("this compiler's work has ended");
  }
  return *std::exchange(handle.compiler, std::nullopt);
}

template <typename Step, typename... Arguments>
urlsieve_error* Add(urlsieve_compiler* handle, const Step& step,
                    Arguments... required) {
  const auto work = [&]() -> absl::Status {
    URLSIEVE_ASSIGN(Compiler compiler, Take(*handle));
    absl::Status status = step(compiler);
    handle->compiler = std::move(compiler);
    return status;
  };
  return Guard(work, handle, required...);
}

void KeepReport(CompileReport made, urlsieve_compiler& handle) {
  const CompileReport& report = handle.report = std::move(made);
  for (const urlsieve::FeedReport& feed : report.feeds) {
    for (const auto& [kind, remarks] : {std::pair("skipped", &feed.skipped),
                                        std::pair("narrowed", &feed.narrowed),
                                        std::pair("warning", &feed.warnings)}) {
      for (const auto& [reason, count, examples] : *remarks) {
        handle.remarks.push_back({kind, feed.source.c_str(), reason.c_str(),
                                  count,
                                  examples.empty() ? 0 : examples[0].line});
      }
    }
    for (const urlsieve::HeldRule& held : feed.held_back) {
      handle.remarks.push_back(
          {"held back", feed.source.c_str(), held.rule.c_str(), 1, held.line});
    }
  }
  handle.view = {.block_rules = report.database.block_rules,
                 .allow_rules = report.database.allow_rules,
                 .read = report.read,
                 .merged = report.merged,
                 .undone = report.undone.size(),
                 .remarks = handle.remarks.data(),
                 .remark_count = handle.remarks.size(),
                 .log_rules = report.database.log_rules};
}

}  // namespace

urlsieve_error* urlsieve_compiler_new(const urlsieve_compiler_options* options,
                                      urlsieve_compiler** compiler) {
  return Create(compiler, [&]() -> absl::StatusOr<Compiler> {
    if (options == nullptr) return Compiler();
    using enum urlsieve::FilterChoice::Kind;
    return Compiler({.filter = {options->ribbon_filter ? kRibbon : kBloom,
                                options->filter_bits},
                     .accept_empty = options->accept_empty,
                     .accept_shrunk = options->accept_shrunk,
                     .accept_dropped = options->accept_dropped});
  });
}

void urlsieve_compiler_free(urlsieve_compiler* compiler) { delete compiler; }

urlsieve_error* urlsieve_compiler_add_files(
    urlsieve_compiler* compiler, const char* const* paths, size_t count,
    const urlsieve_feed_options* options) {
  const auto step = [&](Compiler& running) {
    std::vector<urlsieve::FeedFile> files;
    for (const char* path : std::span(paths, count)) {
      files.push_back({OrEmpty(path), FeedOf(options)});
    }
    return running.AddFiles(files);
  };
  return Add(compiler, step, IsArray(paths, count));
}

urlsieve_error* urlsieve_compiler_add_text(
    urlsieve_compiler* compiler, const char* text, size_t size,
    const urlsieve_feed_options* options) {
  const auto step = [&](Compiler& running) {
    return running.AddText({text, size}, FeedOf(options));
  };
  return Add(compiler, step, IsArray(text, size));
}

urlsieve_error* urlsieve_compiler_add_rule(
    urlsieve_compiler* compiler, const char* entry,
    const urlsieve_feed_options* options) {
  const auto step = [&](Compiler& running) {
    return running.AddRule(entry, FeedOf(options));
  };
  return Add(compiler, step, entry);
}

urlsieve_error* urlsieve_compiler_build(urlsieve_compiler* compiler,
                                        urlsieve_database** database) {
  const auto make = [&]() -> absl::StatusOr<urlsieve::Database> {
    URLSIEVE_ASSIGN(Compiler running, Take(*compiler));
    URLSIEVE_ASSIGN(urlsieve::Compiled compiled, std::move(running).Build());
    KeepReport(std::move(compiled.report), *compiler);
    return std::move(compiled.database);
  };
  return Create(database, make, compiler);
}

urlsieve_error* urlsieve_compiler_write(urlsieve_compiler* compiler,
                                        const char* path) {
  const auto work = [&]() -> absl::Status {
    URLSIEVE_ASSIGN(Compiler running, Take(*compiler));
    URLSIEVE_ASSIGN(CompileReport report, std::move(running).Write(path));
    KeepReport(std::move(report), *compiler);
    return absl::OkStatus();
  };
  return Guard(work, compiler, path);
}

const urlsieve_report* urlsieve_compiler_report(
    const urlsieve_compiler* compiler) {
  return compiler != nullptr && compiler->view ? &*compiler->view : nullptr;
}
