// The commands of a fleet's publisher: keygen and publish.
#include "urlsieve/publish.h"

#include "absl/strings/str_cat.h"
#include "base/time.h"
#include "command.h"
#include "json.h"
#include "location.h"
#include "output.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

class Keygen : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("-o,--output", &name_, "Write NAME.key and NAME.pub")
        .IsOutput()
        .ValueName("NAME")
        .Required();
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_TRY(GenerateKeys(name_));
    const std::string secret = name_ + ".key";
    const std::string known = name_ + ".pub";
    Print(json ? Json::Object({{"secret_key", secret}, {"public_key", known}})
                     .Line()
               : absl::StrCat(Printable(secret),
                              ": for `urlsieve publish`; keep it secret\n",
                              Printable(known),
                              ": for --public-key on each edge\n"));
    return Exit::kOk;
  }

 private:
  std::string name_;
};

class PublishCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("DB", &database_, "A compiled database").Required();
    options
        .Add("FOLDER", &folder_, "The folder that a server or a bucket serves")
        .IsOutput()
        .Required();
    options.Add("--key", &key_file_, "The secret key to sign with")
        .ValueName("NAME.key")
        .Required();
    options
        .Add("--valid-for", &valid_for_,
             "How long until edges call it stale, such as 90m or 7d (24h)")
        .ValueName("TIME");
    location_.Declare(options);
  }

  absl::StatusOr<Exit> Run() override {
    PublishOptions options{key_file_};
    if (!valid_for_.empty()) {
      URLSIEVE_ASSIGN(options.valid_for, ParseDuration(valid_for_));
    }
    if (IsRemote(folder_))
      return absl::InvalidArgumentError(
          "the folder must be on this machine; upload it afterwards");
    URLSIEVE_TRY(location_.CheckAreUsed({database_}));
    URLSIEVE_ASSIGN(const Database database, location_.OpenDatabase(database_));
    URLSIEVE_ASSIGN(const Publication published,
                    Publish(database, folder_, options));
    Print(json ? AsJson(published) : AsText(published));
    return Exit::kOk;
  }

 private:
  std::string AsText(const Publication& published) const {
    std::string what = "no change";
    if (!published.new_base_reason.empty()) {
      what = "a new base (" + Printable(published.new_base_reason) + ")";
    } else if (published.download_bytes > 0) {
      what = absl::StrCat("a delta, of ", Counted(published.added, "listing"),
                          " added and ", WithCommas(published.removed),
                          " removed");
    }
    return absl::StrCat(Printable(folder_), ": ", what, "; ",
                        WithCommas(published.download_bytes),
                        " bytes for each edge; valid until ",
                        FormatTime(published.valid_until), "\n");
  }

  static std::string AsJson(const Publication& published) {
    return Json::Object({{"serial", published.serial},
                         {"valid_until", FormatTime(published.valid_until)},
                         {"new_base", !published.new_base_reason.empty()},
                         {"new_base_reason", published.new_base_reason},
                         {"added", published.added},
                         {"removed", published.removed},
                         {"download_bytes", published.download_bytes},
                         {"files_removed", published.files_removed}})
        .Line();
  }

  std::string database_;
  std::string folder_;
  std::string key_file_;
  std::string valid_for_;
  LocationOptions location_;
};

const bool kRegistered =
    Register({"keygen", "Make a pair of keys, for publishing to a fleet",
              "urlsieve keygen -o fleet"},
             std::make_unique<Keygen>()) &&
    Register(
        {"publish",
         "Sign a database into a folder from which edges take updates",
         "urlsieve publish blocklist.sieve /var/www/lists --key fleet.key"},
        std::make_unique<PublishCommand>());

}  // namespace
}  // namespace urlsieve::cli
