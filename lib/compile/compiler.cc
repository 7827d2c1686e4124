#include "urlsieve/compiler.h"

#include <filesystem>
#include <utility>

#include "base/replace_file.h"
#include "base/status.h"
#include "base/words.h"
#include "compile/feed_files.h"
#include "compile/review.h"
#include "compile/rule_sink.h"
#include "feed/reader.h"
#include "io/unpacker.h"

namespace urlsieve {
namespace {

std::string NameInMemory(const FeedOptions& feed) {
  return feed.name.empty() ? "memory" : feed.name;
}

// A report with nothing yet but what the options say.
absl::StatusOr<FeedReport> NewReport(std::string name,
                                     const FeedOptions& feed) {
  if (feed.allow + feed.protect + feed.log > 1) {
    return absl::InvalidArgumentError(
        name + ": a feed has one role, of allow, protect and log");
  }
  FeedReport report;
  report.name = std::move(name);
  if (feed.allow) report.role = RuleKind::kAllow;
  if (feed.protect) report.role = RuleKind::kProtect;
  if (feed.log) report.role = RuleKind::kLog;
  report.trusted = feed.trust;
  return report;
}

// A squidGuard category may have only one of its two lists filled.
bool IsCategoryList(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  return name == "domains" || name == "urls";
}

absl::Status NoRule(const FeedReport& report) {
  std::string message = "holds no rule";
  if (report.read > 0) {
    message += " that blocks, only exceptions; give it with --allow";
  } else if (!report.skipped.empty()) {
    const Remark& remark = report.skipped[0];
    message +=
        Concat(" (line ", remark.examples[0].line, ": ", remark.reason, ")");
  }
  return absl::InvalidArgumentError(message);
}

}  // namespace

class Compiler::State {
 public:
  explicit State(CompilerOptions options) {
    collection_.options = std::move(options);
    collection_.writer.info().public_suffix_list =
        collection_.suffixes.version();
  }

  // Runs a step unless an earlier one has failed.
  absl::Status Attempt(const std::function<absl::Status()>& step) {
    if (status_.ok()) status_ = step();
    return status_;
  }

  absl::Status AddFiles(std::span<const FeedFile> files) {
    URLSIEVE_ASSIGN(const std::vector<FoundFeed> feeds,
                    FindFeeds(files, report_.ignored_files));
    for (const auto& [file, in_directory] : feeds) {
      const std::string source = io::SourceName(file.path);
      absl::StatusOr<std::unique_ptr<io::Source>> bytes =
          io::OpenSource(file.path);
      URLSIEVE_TRY(About(source, bytes.status()));
      paths_.push_back(file.path);
      const size_t first = report_.feeds.size();
      URLSIEVE_TRY(
          AddSource(*std::move(bytes), source, file.options, in_directory));
      for (FeedReport& report : std::span(report_.feeds).subspan(first)) {
        report.path = file.path;
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddSource(std::unique_ptr<io::Source> bytes,
                         const std::string& source, const FeedOptions& feed,
                         bool in_directory) {
    io::Unpacker unpacker(std::move(bytes), io::Unpacker::Limits::kFeed);
    const size_t texts_before = report_.feeds.size();
    while (true) {
      const absl::StatusOr<io::Buffer*> text = unpacker.Next();
      URLSIEVE_TRY(About(source, text.status()));
      if (*text == nullptr) break;
      const std::string& member = unpacker.member();
      // The folders of an archive are categories, and so feeds of their own.
      const bool in_folder = member.find('/') != member.npos;
      URLSIEVE_ASSIGN(
          FeedReport blank,
          NewReport(in_folder ? Concat(feed.name, "/", member) : feed.name,
                    feed));
      FeedReport& report = report_.feeds.emplace_back(std::move(blank));
      report.source = member.empty() ? source : Concat(source, ":", member);
      const bool may_be_empty = collection_.options.accept_empty ||
                                IsCategoryList(member) ||
                                (in_directory && IsCategoryList(source));
      URLSIEVE_TRY(
          About(report.source, AddText(**text, feed, may_be_empty, report)));
    }
    for (const std::string& member : unpacker.ignored()) {
      report_.ignored_files.push_back(Concat(source, ":", member));
    }
    if (report_.feeds.size() > texts_before ||
        collection_.options.accept_empty) {
      return absl::OkStatus();
    }
    return About(source, NoRule({}));
  }

  absl::Status AddRule(std::string_view entry, const FeedOptions& feed,
                       const Details& details) {
    URLSIEVE_TRY(status_);
    URLSIEVE_ASSIGN(FeedReport report, NewReport(NameInMemory(feed), feed));
    report.trusted = true;
    RuleSink sink(collection_, report);
    entry = Trim(entry);
    if (feed::IsEntry(entry)) {
      sink.Add(entry, {.details = &details});
    } else {
      sink.Skip(feed::kNotAnEntry);
    }
    status_ = sink.Finish();
    if (report.read > 0) return status_;
    return absl::InvalidArgumentError(
        Concat(entry.substr(0, 200), ": ", report.skipped[0].reason));
  }

  absl::StatusOr<Compiled> Build() {
    URLSIEVE_ASSIGN(const db::Image image, Finish());
    URLSIEVE_ASSIGN(Database database, Database::FromBytes(image.Joined()));
    return Compiled{std::move(database), std::move(report_)};
  }

  absl::StatusOr<CompileReport> Write(const std::string& path) {
    for (const std::string& feed_path : paths_) {
      if (std::error_code error;
          std::filesystem::equivalent(path, feed_path, error)) {
        return absl::InvalidArgumentError(
            path + ": is one of the feeds, and would be lost");
      }
    }
    URLSIEVE_ASSIGN(const db::Image image, Finish());
    if (image.info.block_rules + image.info.log_rules == 0 &&
        !collection_.options.accept_empty) {
      return absl::InvalidArgumentError(
          "no feed holds a rule that blocks or logs");
    }
    // A damaged database has nothing to compare, and needs replacing.
    if (const absl::StatusOr<Database> old = Database::Open(path); old.ok()) {
      URLSIEVE_TRY(
          CheckReplacement(old->info(), image.info, collection_.options));
    }
    if (image.info.allow_rules > 0) {
      URLSIEVE_ASSIGN(const Database database,
                      Database::FromBytes(image.Joined()));
      URLSIEVE_ASSIGN(report_.undone, FindUndone(database));
    }
    const std::vector<std::string_view> pieces(image.pieces.begin(),
                                               image.pieces.end());
    URLSIEVE_TRY(ReplaceFile(path, pieces));
    return std::move(report_);
  }

 private:
  absl::Status AddText(io::Buffer& text, const FeedOptions& feed,
                       bool may_be_empty, FeedReport& report) {
    RuleSink sink(collection_, report);
    URLSIEVE_ASSIGN(feed::FeedLayout layout, feed::ReadFeed(text, feed, sink));
    report.format = std::move(layout.format);
    report.column = std::move(layout.column);
    URLSIEVE_TRY(sink.Finish());
    const bool has_rule = report.read > sink.exceptions();
    return has_rule || may_be_empty ? absl::OkStatus() : NoRule(report);
  }

  absl::StatusOr<db::Image> Finish() {
    URLSIEVE_TRY(status_);
    URLSIEVE_ASSIGN(
        db::Image image,
        std::move(collection_.writer).Finish(collection_.options.filter));
    const DatabaseInfo& info = report_.database = image.info;
    report_.read = collection_.rules_read;
    report_.merged =
        report_.read - info.block_rules - info.log_rules - info.allow_rules;
    for (FeedReport& report : report_.feeds) {
      const FeedInfo& feed = info.feeds[collection_.feed_numbers[report.name]];
      report.rules = feed.rules;
      report.unique_rules = feed.unique_rules;
    }
    return image;
  }

  Collection collection_;
  CompileReport report_;
  std::vector<std::string> paths_;
  absl::Status status_;
};

Compiler::Compiler(CompilerOptions options)
    : state_(std::make_unique<State>(std::move(options))) {}
Compiler::Compiler(Compiler&&) noexcept = default;
Compiler& Compiler::operator=(Compiler&&) noexcept = default;
Compiler::~Compiler() = default;

absl::Status Compiler::AddFiles(std::span<const FeedFile> files) {
  return state_->Attempt([&] { return state_->AddFiles(files); });
}

absl::Status Compiler::AddFile(const std::string& path,
                               const FeedOptions& feed) {
  const FeedFile file{path, feed};
  return AddFiles({&file, 1});
}

absl::Status Compiler::AddText(std::string_view text, const FeedOptions& feed) {
  FeedOptions named = feed;
  named.name = NameInMemory(feed);
  return state_->Attempt([&] {
    return state_->AddSource(io::MemorySource(text), named.name, named,
                             /*in_directory=*/false);
  });
}

absl::Status Compiler::AddRule(std::string_view entry, const FeedOptions& feed,
                               const Details& details) {
  return state_->AddRule(entry, feed, details);
}

absl::StatusOr<Compiled> Compiler::Build() && { return state_->Build(); }

absl::StatusOr<CompileReport> Compiler::Write(const std::string& path) && {
  return state_->Write(path);
}

}  // namespace urlsieve
