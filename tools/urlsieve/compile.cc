#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "command.h"
#include "compile/output_path.h"
#include "compile_report.h"
#include "output.h"
#include "roles.h"
#include "same_file.h"
#include "urlsieve/compiler.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

// A path may have a '=' in it too, so a file that exists comes first.
void SplitOffName(FeedFile& feed) {
  const size_t equals = feed.path.find('=');
  std::error_code error;
  if (equals == feed.path.npos || std::filesystem::exists(feed.path, error))
    return;
  feed.options.name = feed.path.substr(0, equals);
  feed.path.erase(0, equals + 1);
}

// Where FEED ends in an option's "FEED=VALUE", if it has that form.
size_t EndOfFeed(const std::string& argument) { return argument.rfind('='); }

// A condition has a sign of its own, which may be '='.
size_t EndOfFeedBeforeCondition(const std::string& argument) {
  const size_t first = argument.find_first_of("=!<>");
  const bool has_second =
      first != argument.npos && argument[first] == '=' &&
      argument.find_first_of("=<>", first + 2) != argument.npos;
  return has_second ? first : argument.npos;
}

// The values of an option that is written VALUE or FEED=VALUE.
class PerFeed {
 public:
  using Values = std::vector<std::string>;

  explicit PerFeed(const Values& arguments,
                   size_t (*end_of_feed)(const std::string&) = EndOfFeed) {
    for (const std::string& argument : arguments) {
      const size_t end = end_of_feed(argument);
      if (end == argument.npos) {
        for_all_.push_back(argument);
      } else {
        values_[argument.substr(0, end)].push_back(argument.substr(end + 1));
        unused_.insert(argument.substr(0, end));
      }
    }
  }

  // Those given for the feed by its name, its path or its file's name.
  Values Own(const FeedFile& feed) {
    for (const std::string& key :
         {feed.options.name, feed.path,
          std::filesystem::path(feed.path).filename().string()}) {
      if (!values_.contains(key)) continue;
      unused_.erase(key);
      return values_[key];
    }
    return {};
  }

  // The same, after those given for all feeds if `shares`.
  Values For(const FeedFile& feed, bool shares) {
    Values values = shares ? for_all_ : Values();
    for (std::string& own : Own(feed)) values.push_back(std::move(own));
    return values;
  }

  // The last of them, or nothing.
  std::string LastFor(const FeedFile& feed, bool shares) {
    const Values values = For(feed, shares);
    return values.empty() ? "" : values.back();
  }

  absl::Status CheckAllUsed(const std::string& option) const {
    if (unused_.empty()) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat(option, ": no feed is called ", *unused_.begin()));
  }

 private:
  Values for_all_;
  std::map<std::string, Values> values_;
  std::set<std::string> unused_;
};

class Compile : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("FEED", &feeds_,
                "A file, a directory or - to block; NAME=PATH names it");
    options.Add("-o,--output", &output_, "The database to write")
        .IsOutput()
        .ValueName("DB")
        .Required();
    roles_.Declare(options);
    options.Add("--column", &columns_, "The column that holds the entries")
        .ValueName("[FEED=]NAME|N");
    options
        .Add("--format", &formats_,
             "Overrule the content: " + absl::StrJoin(FeedFormats(), ", "))
        .ValueName("[FEED=]FORMAT");
    options
        .Add("--where", &conditions_,
             "Take only rows that meet a condition, such as 'confidence>=75'")
        .ValueName("[FEED=]CONDITION");
    options
        .Add("--encoding", &encodings_,
             "The text's encoding, such as windows-1252; by default UTF-8")
        .ValueName("[FEED=]NAME");
    options
        .Add("--rejects", &rejects_path_,
             "Write every skipped record, with its line and reason")
        .IsOutput()
        .ValueName("FILE");
    options.Add("--bits", &bits_, "The filter's size");
    options.Add("--filter", &filter_, "The filter's kind")
        .OneOf({"bloom", "ribbon"});
    options.Add("--accept-empty", &options_.accept_empty,
                "Accept a feed that holds no rule");
    options.Add("--accept-shrunk", &options_.accept_shrunk,
                "Accept a feed that has lost over half of its rules");
    options.Add("--accept-dropped", &options_.accept_dropped,
                "Accept that a feed of the old database is gone");
    options.Add("--accept-unread", &options_.accept_unread,
                "Accept a feed whose entries are mostly not understood");
    options.Add("--accept-cut", &options_.accept_cut,
                "Accept a feed that no longer ends with a line end");
  }

  absl::StatusOr<Exit> Run() override {
    if (bits_ == 0) return absl::InvalidArgumentError("--bits cannot be 0");
    URLSIEVE_ASSIGN(const std::vector<FeedFile> files, Files());
    URLSIEVE_TRY(CheckOutputPath(output_));
    Progress progress;
    options_.filter = {filter_ == "ribbon" ? FilterChoice::Kind::kRibbon
                                           : FilterChoice::Kind::kBloom,
                       bits_.value_or(0)};
    options_.progress = [&progress](std::string_view feed, uint64_t rules) {
      if (!progress.Due()) return;
      progress.Show(WithCommas(rules) + " rules, reading " + Printable(feed));
    };
    if (!rejects_path_.empty()) URLSIEVE_TRY(OpenRejects(files));
    Compiler compiler(options_);
    URLSIEVE_TRY(compiler.AddFiles(files));
    if (rejects_.is_open() && !rejects_.flush()) return RejectsError();
    URLSIEVE_ASSIGN(const CompileReport report,
                    std::move(compiler).Write(output_));
    progress.Erase();
    PrintCompileReport(report, output_, json);
    return Exit::kOk;
  }

 private:
  absl::Status RejectsError() const {
    return absl::UnavailableError(
        absl::StrCat(rejects_path_, ": ", std::strerror(errno)));
  }

  // Lines are written as they come, so that they explain a refusal too.
  absl::Status OpenRejects(std::span<const FeedFile> files) {
    URLSIEVE_TRY(RefuseToOverwrite(output_, rejects_path_));
    for (const FeedFile& file : files) {
      URLSIEVE_TRY(RefuseToOverwrite(file.path, rejects_path_));
      // In a directory of feeds it would be one, or be read as one next time.
      std::error_code error;
      if (std::filesystem::is_directory(file.path, error) &&
          !std::filesystem::relative(rejects_path_, file.path, error)
               .string()
               .starts_with("..")) {
        return absl::InvalidArgumentError(rejects_path_ +
                                          ": is in a directory of feeds");
      }
    }
    rejects_.open(rejects_path_);
    if (!rejects_) return RejectsError();
    options_.on_reject = [this](const Reject& reject) {
      rejects_ << RejectLine(reject, json);
    };
    return absl::OkStatus();
  }

  // An allow list is seldom shaped like the feeds, so it is not forced to be.
  absl::StatusOr<std::vector<FeedFile>> Files() const {
    PerFeed columns(columns_);
    PerFeed formats(formats_);
    PerFeed conditions(conditions_, EndOfFeedBeforeCondition);
    PerFeed encodings(encodings_);
    std::vector<FeedFile> files;
    files.reserve(feeds_.size());
    for (const std::string& path : feeds_) files.push_back({path});
    for (FeedFile& file : roles_.Files()) files.push_back(std::move(file));
    if (files.empty()) return absl::InvalidArgumentError("FEED is required");
    for (FeedFile& file : files) {
      SplitOffName(file);
      const bool overrides = file.options.overrides();
      file.options.column = columns.LastFor(file, true);
      file.options.column_is_fallback = overrides && columns.Own(file).empty();
      file.options.format = formats.LastFor(file, !overrides);
      file.options.where = conditions.For(file, !overrides);
      file.options.encoding = encodings.LastFor(file, true);
    }
    URLSIEVE_TRY(columns.CheckAllUsed("--column"));
    URLSIEVE_TRY(formats.CheckAllUsed("--format"));
    URLSIEVE_TRY(conditions.CheckAllUsed("--where"));
    URLSIEVE_TRY(encodings.CheckAllUsed("--encoding"));
    return files;
  }

  std::vector<std::string> feeds_;
  RoleOptions roles_;
  std::vector<std::string> columns_;
  std::vector<std::string> formats_;
  std::vector<std::string> conditions_;
  std::vector<std::string> encodings_;
  std::string rejects_path_;
  std::ofstream rejects_;
  std::string output_;
  std::string filter_;
  std::optional<uint64_t> bits_;
  CompilerOptions options_;
};

[[maybe_unused]] const bool kRegistered =
    Register({"compile", "Compile feeds into a database",
              "urlsieve compile feeds/* --allow top-sites.csv -o all.sieve"},
             std::make_unique<Compile>());

}  // namespace
}  // namespace urlsieve::cli
