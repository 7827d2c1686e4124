#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "base/file.h"
#include "base/status.h"
#include "command.h"
#include "json.h"
#include "output.h"
#include "update/catalogue.h"
#include "update/freshness.h"
#include "update/settings.h"
#include "update/usual_places.h"

namespace urlsieve::cli {
namespace {

constexpr std::string_view kHeading =
    R"(# `urlsieve update` downloads these feeds and makes the database of them, and
# `urlsieve status` shows how current they are. docs/updating.md describes every
# setting. A relative path starts from the folder of this file.

)";

constexpr std::string_view kExamples = R"(
# A feed of your own.
#[[feed]]
#name = "partner"
#url = "https://lists.example/bad.csv"
#every = "15m"     # How often to ask for it.
#max_age = "6h"    # With no good download for this long, it is stale.
#headers = ["Authorization: Bearer {key}"]
#key_file = "partner.key"    # Or key_env = "PARTNER_KEY".

# Sites that must never be blocked.
#[[feed]]
#name = "ours"
#path = "ours.txt"
#role = "protect"    # Or block, trust, log or allow.

# Turn away a feed's update if it would block much of your real traffic.
#[rehearse]
#log = "/var/log/squid/access.log"
#max_newly_blocked = 100

# Sign each version into a folder, from which other machines take it.
#[publish]
#folder = "/var/www/lists"
#key_file = "fleet.key"
)";

std::string TableOf(const CatalogueFeed& feed) {
  const char* const off = feed.is_default() ? "" : "#";
  std::string table = Concat("\n# ", feed.summary, ".\n# Terms: ", feed.terms,
                             ". ", feed.terms_url, "\n", off, "[[feed]]\n");
  table += Concat(off, "name = \"", feed.name, "\"\n");
  if (feed.needs_key())
    table += Concat(off, "key_file = \"", feed.name, ".key\"\n");
  return table;
}

std::string TextOfConfig(const std::string& database) {
  std::string text = Concat(kHeading, "database = ", Quoted(database), "\n");
  for (const CatalogueFeed& feed : Catalogue()) text += TableOf(feed);
  return Concat(text, kExamples);
}

absl::Status WriteNewFile(const std::string& path, std::string_view text) {
  std::error_code error;  // Opening the file names the cause.
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(),
                                      error);
  const Descriptor fd(
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644));
  if (fd.get() < 0 && errno == EEXIST)
    return absl::AlreadyExistsError("is there already, and is left as it is");
  if (fd.get() < 0)
    return error ? absl::UnavailableError(error.message()) : ErrnoError();
  const absl::Status written = WriteAll(fd.get(), text);
  if (!written.ok()) unlink(path.c_str());
  return written;
}

std::string AsText(const CatalogueFeed& feed) {
  return Concat(
      feed.name, feed.is_default() ? " (on)" : " (off)", "\n  ", feed.summary,
      "\n  address  ", feed.url, "\n  holds    ", feed.threat, ", as ",
      feed.format.empty() ? "an archive" : feed.format, "\n  terms    ",
      feed.terms, ": ", feed.terms_url, "\n  fetch    at most every ",
      FormatSpan(feed.shortest_interval.count()),
      feed.needs_key() ? ", with a key\n" : ", with no key\n");
}

std::string AsJson(const CatalogueFeed& feed) {
  return Json::Object(
             {{"name", feed.name},
              {"summary", feed.summary},
              {"url", feed.url},
              {"format", feed.format},
              {"threat", feed.threat},
              {"terms", feed.terms},
              {"terms_url", feed.terms_url},
              {"commercial_use", feed.allows_commercial_use},
              {"needs_key", feed.needs_key()},
              {"shortest_interval_seconds", feed.shortest_interval.count()},
              {"default", feed.is_default()}})
      .Line();
}

class Init : public Command {
 public:
  void Declare(Options& options) override {
    const Option path = options
                            .Add("-c,--config", &path_,
                                 "The file to write; by default "
                                 "~/.config/urlsieve/urlsieve.toml")
                            .IsOutput()
                            .ValueName("FILE");
    const Option system =
        options.Add("--system", &is_system_, Concat("Write ", kSystemConfig))
            .Excludes(path);
    options
        .Add("--list", &lists_,
             "Show the catalogue of feeds, and write nothing")
        .Excludes(path)
        .Excludes(system);
  }

  absl::StatusOr<Exit> Run() override {
    if (lists_) {
      for (const CatalogueFeed& feed : Catalogue())
        Print(json ? AsJson(feed) : AsText(feed));
      return Exit::kOk;
    }
    const std::string path = Path();
    if (path.empty())
      return absl::NotFoundError("HOME is not set: give -c or --system");
    URLSIEVE_TRY(
        About(path, WriteNewFile(path, TextOfConfig(DatabaseFor(path)))));
    Print(json ? Json::Object({{"config", path}}).Line()
               : Concat(Printable(path),
                        ": written. Read the feeds' terms in it, then run "
                        "`urlsieve update",
                        path == UsualConfig() ? "" : " -c " + Printable(path),
                        "`.\n"));
    return Exit::kOk;
  }

 private:
  std::string Path() const {
    if (is_system_) return kSystemConfig;
    if (!path_.empty()) return path_;
    const char* const named = std::getenv("URLSIEVE_CONFIG");
    return named != nullptr && named[0] != '\0' ? named : UserConfig();
  }

  static std::string DatabaseFor(const std::string& config) {
    if (config == kSystemConfig) return kSystemDatabase;
    if (config == UserConfig() && !UserDatabase().empty())
      return UserDatabase();
    return "blocklist.sieve";
  }

  std::string path_;
  bool is_system_ = false;
  bool lists_ = false;
};

[[maybe_unused]] const bool kRegistered =
    Register({"init", "Write a configuration of public feeds, for `update`",
              "urlsieve init && urlsieve update"},
             std::make_unique<Init>());

}  // namespace
}  // namespace urlsieve::cli
