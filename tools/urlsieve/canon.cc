#include "command.h"
#include "json.h"
#include "url_source.h"
#include "urlsieve/status_macros.h"
#include "urlsieve/url.h"

namespace urlsieve::cli {
namespace {

class Canon : public Command {
 public:
  void Declare(Options& options) override { source_.Declare(options); }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_TRY(source_.AnswerAll(
        [this](const UrlSource::Batch& batch, std::string& out) {
          for (const std::string_view url : batch.urls) Answer(url, out);
        }));
    return Exit::kOk;
  }

 private:
  // Canonical text is printable as it is.
  void Answer(std::string_view url, std::string& out) const {
    const absl::StatusOr<std::string> canonical = Canonicalize(url);
    if (!json) {
      out += canonical.ok() ? std::string_view(*canonical) : "invalid";
      out += '\n';
    } else if (canonical.ok()) {
      out += Json::Object({{"url", url}, {"canonical", *canonical}}).Line();
    } else {
      const std::string cause(canonical.status().message());
      out +=
          Json::Object({{"url", url}, {"canonical", Json()}, {"cause", cause}})
              .Line();
    }
  }

  UrlSource source_;
};

const bool kRegistered =
    Register({"canon", "Print the canonical form of URLs",
              "urlsieve canon 'HTTP://Bad.Example:80/a/../%62'"},
             std::make_unique<Canon>());

}  // namespace
}  // namespace urlsieve::cli
