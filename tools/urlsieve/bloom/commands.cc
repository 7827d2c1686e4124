// `urlsieve bloom`: filters of any keys, apart from any database.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "absl/strings/str_format.h"
#include "bloom/keys.h"
#include "bloom/recipe.h"
#include "command.h"
#include "json.h"
#include "output.h"
#include "same_file.h"
#include "string_list.h"
#include "urlsieve/filter.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

constexpr char kKeysHelp[] = "A key on each line, packed or not; - for stdin";

// What a command found, as aligned lines or as one JSON object.
class Report {
 public:
  explicit Report(const FilterInfo& info) : info_(info) {
    const std::string kind(FilterKindName(info.kind));
    Add("kind", kind, kind);
    AddCount("bits", info.bits);
    AddCount("bytes", (info.bits + 7) / 8);
    AddCount("hashes", info.hashes);
    AddCount("stages", info.stages);
    AddCount("keys", info.keys);
    AddCount("capacity", info.capacity);
    members_.emplace_back("over_capacity", info.over_capacity);
    AddShare("fill", info.fill);
    AddShare("expected_error", info.expected_error);
  }

  void AddCount(std::string_view name, uint64_t count) {
    Add(name, count, WithCommas(count));
  }
  void AddShare(std::string_view name, double share) {
    Add(name, share, absl::StrFormat("%.4g%%", 100 * share));
  }
  void Add(std::string_view name, const Json& value, const std::string& text) {
    members_.emplace_back(name, value);
    std::string label(name);
    std::ranges::replace(label, '_', ' ');
    absl::StrAppendFormat(&text_, "%-25s %s\n", label, text);
  }

  Exit Show(bool json) const {
    Print(json ? Json::Object(members_).Line() : text_);
    if (info_.over_capacity) {
      PrintError(absl::OutOfRangeError(absl::StrFormat(
          "the filter is past its capacity of %s keys, and passes %.4g%% of "
          "absent keys; build a larger or a scalable one",
          WithCommas(info_.capacity), 100 * info_.expected_error)));
    }
    if (info_.keys == 0) {
      PrintError(
          absl::OutOfRangeError("the filter has no keys, so it passes none"));
    }
    return Exit::kOk;
  }

 private:
  FilterInfo info_;
  std::vector<Json::Member> members_;
  std::string text_;
};

class Build : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("KEYS", &keys_, kKeysHelp).Required();
    options.Add("-o,--output", &output_, "Where to save the filter")
        .IsOutput()
        .ValueName("FILE")
        .Required();
    recipe_.Declare(options);
    options.Add("--bit-file", &recipe_.bit_file,
                "Save the bits alone (default 5000000), with no header");
    reader_.Declare(options);
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_TRY(RefuseToOverwrite(keys_, output_));
    URLSIEVE_ASSIGN(const auto filter, recipe_.Build([&](const TakeKeys& take) {
      return reader_.Read(keys_, take);
    }));
    URLSIEVE_TRY(recipe_.bit_file
                     ? static_cast<ClassicFilter&>(*filter).SaveBitFile(output_)
                     : filter->Save(output_));
    return Report(filter->info()).Show(json);
  }

 private:
  std::string keys_;
  std::string output_;
  Recipe recipe_;
  KeyReader reader_;
};

// Makes other `bloom add` runs wait until this process ends, so that neither
// saves over the other's keys. A file that won't open is left to the loader.
absl::Status LockUntilExit(const std::string& path) {
  while (true) {
    const int fd = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) return absl::OkStatus();
    struct stat locked = {};
    struct stat current = {};
    if (flock(fd, LOCK_EX) != 0 || fstat(fd, &locked) != 0 ||
        stat(path.c_str(), &current) != 0) {
      return absl::ErrnoToStatus(errno, path + ": cannot lock it");
    }
    // The run that held the lock has most likely put a new file in its place.
    if (locked.st_ino == current.st_ino) return absl::OkStatus();
    close(fd);
  }
}

class Add : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("FILTER", &path_, "A saved Bloom filter").Required();
    options.Add("KEYS", &keys_, kKeysHelp).Required();
    reader_.Declare(options);
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_TRY(LockUntilExit(path_));
    URLSIEVE_ASSIGN(const auto loaded, Filter::Load(path_));
    auto* const filter = dynamic_cast<BloomFilter*>(loaded.get());
    if (filter == nullptr) {
      return absl::FailedPreconditionError(
          path_ + ": a ribbon filter takes no more keys; build it again");
    }
    // A key that passes already would set no bit, and only swell the count.
    URLSIEVE_TRY(reader_.Read(keys_, [&](Keys keys) {
      filter->AddBatch(KeysAnswered(false, *filter, keys));
    }));
    URLSIEVE_TRY(filter->Save(path_));
    return Report(filter->info()).Show(json);
  }

 private:
  std::string path_;
  std::string keys_;
  KeyReader reader_;
};

class Query : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("FILTER", &path_, "A saved filter").Required();
    options.Add("KEYS", &keys_, kKeysHelp);
    options.Add("--bit-file", &bit_file_, "FILTER is a headerless bit file");
    reader_.Declare(options);
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_ASSIGN(const auto filter, Load());
    URLSIEVE_TRY(reader_.Answer(keys_, [&](Keys keys) {
      std::string out;
      for (const std::string_view key : KeysAnswered(true, *filter, keys)) {
        if (json) {
          out += Json::Object({{"key", key}}).Line();
        } else {
          AppendPrintable(key, out);
          out += '\n';
        }
      }
      return out;
    }));
    return Exit::kOk;
  }

 private:
  absl::StatusOr<std::unique_ptr<Filter>> Load() const {
    if (!bit_file_) return Filter::Load(path_);
    URLSIEVE_ASSIGN(ClassicFilter filter, ClassicFilter::LoadBitFile(path_));
    return std::make_unique<ClassicFilter>(std::move(filter));
  }

  std::string path_;
  std::string keys_ = "-";
  bool bit_file_ = false;
  KeyReader reader_;
};

class Trial : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("--present-file-name", &present_, "The keys to add")
        .ValueName("FILE")
        .Required();
    options.Add("--absent-file-name", &absent_, "Other keys to ask for")
        .ValueName("FILE")
        .Required();
    recipe_.Declare(options);
    reader_.Declare(options);
  }

  absl::StatusOr<Exit> Run() override {
    StringList list;
    URLSIEVE_ASSIGN(const auto filter, recipe_.Build([&](const TakeKeys& take) {
      return reader_.Read(present_, [&](Keys keys) {
        list.Append(keys);
        take(keys);
      });
    }));
    const std::span<std::string_view> present = list.views();
    const uint64_t misses = KeysAnswered(false, *filter, present).size();

    std::ranges::sort(present);
    uint64_t avoided = 0;
    uint64_t false_positives = 0;
    uint64_t in_both = 0;
    URLSIEVE_TRY(reader_.Read(absent_, [&](Keys keys) {
      const auto passed = KeysAnswered(true, *filter, keys);
      avoided += keys.size() - passed.size();
      for (const std::string_view key : passed) {
        ++(std::ranges::binary_search(present, key) ? in_both
                                                    : false_positives);
      }
    }));
    const uint64_t absent = avoided + false_positives;
    if (absent == 0) {
      return absl::InvalidArgumentError(absent_ + ": has no absent keys");
    }

    const FilterInfo info = filter->info();
    const double expected = info.expected_error * absent;
    Report report(info);
    report.AddShare("measured_error", 1.0 * false_positives / absent);
    report.AddCount("present_keys", present.size());
    report.AddCount("misses", misses);
    report.AddCount("absent_keys", absent);
    report.AddCount("keys_in_both_files", in_both);
    report.AddCount("false_positives", false_positives);
    report.Add("expected_false_positives", expected,
               absl::StrFormat("%.2f", expected));
    report.AddCount("accesses_avoided", avoided);
    return report.Show(json);
  }

 private:
  std::string present_;
  std::string absent_;
  Recipe recipe_{/*default_capacity=*/3000};
  KeyReader reader_;
};

const bool kRegistered =
    Register({"bloom", "Build and query filters of any keys",
              "urlsieve bloom build digests.txt -o digests.filter"}) &&
    Register({"bloom build", "Make a filter of some keys, and save it",
              "urlsieve bloom build digests.txt -o digests.filter --error "
              "0.001"},
             std::make_unique<Build>()) &&
    Register({"bloom add", "Add keys to a saved filter",
              "urlsieve bloom add digests.filter more.txt"},
             std::make_unique<Add>()) &&
    Register({"bloom query", "Print the keys that may be in a filter",
              "urlsieve bloom query digests.filter seen.txt"},
             std::make_unique<Query>()) &&
    Register({"bloom trial", "Measure a filter on present and absent keys",
              "urlsieve bloom trial --present-file-name corpus/presentfile.txt "
              "--absent-file-name corpus/absentfile.txt"},
             std::make_unique<Trial>());

}  // namespace
}  // namespace urlsieve::cli
