#include "update/settings.h"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <utility>

#include "base/file.h"
#include "base/status.h"
#include "base/time.h"
#include "nearest.h"

namespace urlsieve::cli {
namespace {

absl::Status ErrorAt(const std::string& path, const toml::source_region& place,
                     std::string_view message) {
  return absl::InvalidArgumentError(
      Concat(path, ":", place.begin.line, ": ", message));
}

}  // namespace

struct Settings::Table {
  std::string path;
  std::shared_ptr<const toml::table> root;
  const toml::table* values;
};

// Each call returns what the value should have been, or nothing if it is that.
class Settings::ValueReader {
 public:
  ValueReader(const Table& table, const toml::node& node)
      : table_(table), node_(node) {}

  std::string_view operator()(bool* flag) const {
    *flag = node_.value_or(false);
    return node_.is_boolean() ? "" : "true or false";
  }

  std::string_view operator()(uint64_t* number) const {
    const int64_t value = node_.value_exact<int64_t>().value_or(-1);
    *number = value;
    return value >= 0 ? "" : "a whole number";
  }

  std::string_view operator()(std::string* text) const {
    *text = node_.value_or(std::string());
    const bool is_text = !text->empty() && text->find('\0') == text->npos;
    return is_text ? "" : "some text in quotes";
  }

  std::string_view operator()(Path path) const {
    const std::string_view expected = (*this)(path.value);
    if (path.value->starts_with('~')) return "a path with no ~";
    *path.value =
        std::filesystem::absolute(table_.path).parent_path() / *path.value;
    return expected;
  }

  std::string_view operator()(TextOrNumber text) const {
    if (!node_.is_integer()) return (*this)(text.value);
    *text.value = std::to_string(node_.as_integer()->get());
    return "";
  }

  std::string_view operator()(std::chrono::seconds* time) const {
    const auto parsed = ParseDuration(node_.value_or(std::string_view()));
    *time = parsed.value_or(*time);
    return parsed.ok() ? "" : R"(a time such as "30s", "15m", "6h" or "7d")";
  }

  std::string_view operator()(std::vector<std::string>* texts) const {
    constexpr std::string_view kExpected = R"(a list of texts: ["a", "b"])";
    if (!node_.is_array())
      return (*this)(&texts->emplace_back()).empty() ? "" : kExpected;
    for (const toml::node& item : *node_.as_array()) {
      if (!ValueReader(table_, item)(&texts->emplace_back()).empty())
        return kExpected;
    }
    return "";
  }

  std::string_view operator()(std::optional<Settings>* table) const {
    if (!node_.is_table()) return "a heading in single brackets";
    *table = Inner(node_);
    return "";
  }

  std::string_view operator()(std::vector<Settings>* tables) const {
    if (!node_.is_array_of_tables()) return "a heading in double brackets";
    for (const toml::node& item : *node_.as_array())
      tables->push_back(Inner(item));
    return "";
  }

 private:
  Settings Inner(const toml::node& node) const {
    return Settings(std::make_shared<Table>(
        Table{table_.path, table_.root, node.as_table()}));
  }

  const Table& table_;
  const toml::node& node_;
};

absl::StatusOr<Settings> Settings::Open(const std::string& path) {
  const absl::StatusOr<File> file = File::Open(path);
  const absl::StatusOr<std::string> text =
      file.ok() ? file->ReadAll() : file.status();
  URLSIEVE_TRY(About(path, text.status()));
  try {
    const auto root = std::make_shared<toml::table>(toml::parse(*text));
    return Settings(std::make_shared<Table>(Table{path, root, root.get()}));
  } catch (const toml::parse_error& error) {
    return ErrorAt(path, error.source(), error.description());
  }
}

bool Settings::Has(std::string_view key) const {
  return table_->values->contains(key);
}

absl::Status Settings::Read(const Key& key) const {
  const toml::node* const node = table_->values->get(key.name);
  if (node == nullptr) return absl::OkStatus();
  const std::string_view expected =
      std::visit(ValueReader(*table_, *node), key.target);
  if (expected.empty()) return absl::OkStatus();
  return Error(key.name, Concat("`", key.name, "` must be ", expected));
}

absl::Status Settings::ReadAll(const std::vector<Key>& keys) const {
  std::vector<std::string_view> names(keys.size());
  std::ranges::transform(keys, names.begin(), &Key::name);
  for (const auto& [key, value] : *table_->values) {
    if (std::ranges::count(names, key.str()) > 0) continue;
    return ErrorAt(
        table_->path, key.source(),
        Concat("unknown key `", key.str(), "`; the nearest here is `",
               Nearest(key.str(), names), "`"));
  }
  for (const Key& key : keys) URLSIEVE_TRY(Read(key));
  return absl::OkStatus();
}

absl::Status Settings::Error(std::string_view key,
                             std::string_view message) const {
  const toml::node* const node = table_->values->get(key);
  return ErrorAt(table_->path,
                 node != nullptr ? node->source() : table_->values->source(),
                 message);
}

std::string Quoted(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace urlsieve::cli
