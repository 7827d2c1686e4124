#include "urlsieve/input.h"

#include <optional>
#include <utility>
#include <vector>

#include "base/no_throw.h"
#include "base/status.h"
#include "base/words.h"
#include "io/line_reader.h"
#include "io/unpacker.h"
#include "logs/census.h"
#include "logs/parser.h"
#include "logs/reader.h"

namespace urlsieve {

// One way to make rows of a file.
class Input::State {
 public:
  class Lines;
  class Records;

  virtual ~State() = default;

  // Leaves `rows` empty only at the end.
  virtual absl::Status Fill() = 0;

  std::string name;
  absl::Status status;
  std::vector<std::string_view> rows;
  std::vector<Origin> origins;
  uint64_t other_events = 0;
};

class Input::State::Lines : public State {
 public:
  Lines(std::unique_ptr<io::Source> file, bool is_raw) {
    if (is_raw) {
      lines_.emplace(raw_.emplace(std::move(file)),
                     /*lone_cr_ends_line=*/false);
    } else {
      unpacker_.emplace(std::move(file), io::Unpacker::Limits::kNone);
    }
  }

  absl::Status Fill() override {
    while (true) {
      if (lines_) {
        TakeLines();
        if (!rows.empty()) return absl::OkStatus();
        URLSIEVE_TRY(lines_->status());
      }
      lines_.reset();
      if (!unpacker_) return absl::OkStatus();
      URLSIEVE_ASSIGN(io::Buffer* const text, unpacker_->Next());
      if (text == nullptr) return absl::OkStatus();
      lines_.emplace(*text);
    }
  }

 private:
  bool IsBlank(std::string_view line) const {
    if (raw_) return line.empty();
    return kBlanks.Span(line) == line.size() && line.size() <= kMaxUrlBytes;
  }

  // Reads only while it has no row, since reading moves the rows and may wait.
  void TakeLines() {
    constexpr size_t kBatchRows = 1024;
    std::string_view line;
    while (rows.empty() && lines_->Next(line)) {
      if (!IsBlank(line)) rows.push_back(line);
    }
    while (rows.size() < kBatchRows && lines_->NextAtHand(line)) {
      if (!IsBlank(line)) rows.push_back(line);
    }
  }

  std::optional<io::Buffer> raw_;
  std::optional<io::Unpacker> unpacker_;
  std::optional<io::LineReader> lines_;  // Of one of those two.
};

class Input::State::Records : public State {
 public:
  Records(std::unique_ptr<io::Source> file, logs::Fields fields)
      : fields_(std::move(fields)),
        reader_(std::move(file), fields_, logs::IfUnsure::kTakeLines),
        parser_(fields_) {}

  absl::Status Fill() override {
    using Kind = logs::Record::Kind;
    while (rows.empty() && reader_.Next(chunk_)) {
      const std::span<const logs::Record> records = parser_.Parse(chunk_);
      URLSIEVE_TRY(census_.Add(chunk_, records, fields_));
      for (const auto& [kind, line, text, url] : records) {
        if (kind == Kind::kOtherEvent) {
          ++other_events;
          continue;
        }
        rows.push_back(kind == Kind::kTooLong ? text : url);
        origins.push_back({line, text, logs::Fault(kind)});
      }
    }
    return absl::OkStatus();
  }

 private:
  const logs::Fields fields_;
  logs::Reader reader_;
  logs::Parser parser_;
  logs::Census census_;
  logs::Chunk chunk_;
};

absl::StatusOr<Input> Input::Open(const std::string& path,
                                  const InputOptions& options) {
  using Mode = InputOptions::Mode;
  return NoThrow([&]() -> absl::StatusOr<Input> {
    const std::string name = io::SourceName(path);
    absl::StatusOr<std::unique_ptr<io::Source>> file = io::OpenSource(path);
    URLSIEVE_TRY(About(name, file.status()));
    std::unique_ptr<State> state;
    if (options.mode == Mode::kUrls) {
      URLSIEVE_ASSIGN(logs::Fields fields,
                      logs::Fields::Choose(options.url, options.column));
      state =
          std::make_unique<State::Records>(*std::move(file), std::move(fields));
    } else {
      state = std::make_unique<State::Lines>(*std::move(file),
                                             options.mode == Mode::kBytes);
    }
    state->name = name;
    return Input(std::move(state));
  });
}

Input::Input(std::unique_ptr<State> state) : state_(std::move(state)) {}
Input::Input(Input&&) noexcept = default;
Input& Input::operator=(Input&&) noexcept = default;
Input::~Input() = default;

absl::StatusOr<std::span<const std::string_view>> Input::Next() {
  state_->rows.clear();
  state_->origins.clear();
  if (state_->status.ok()) {
    state_->status =
        NoThrow([this] { return About(state_->name, state_->Fill()); });
  }
  URLSIEVE_TRY(state_->status);
  return state_->rows;
}

std::span<const Input::Origin> Input::origins() const {
  return state_->origins;
}

uint64_t Input::other_events() const { return state_->other_events; }

}  // namespace urlsieve
