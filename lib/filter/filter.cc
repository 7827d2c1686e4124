// What all kinds of filter share: saving and loading.
#include "urlsieve/filter.h"

#include <algorithm>
#include <utility>

#include "base/file.h"
#include "base/replace_file.h"
#include "base/status.h"
#include "filter/bloom_series.h"
#include "filter/bloom_table.h"
#include "filter/envelope.h"
#include "filter/ribbon.h"

namespace urlsieve {
namespace {

using Loaded = absl::StatusOr<std::unique_ptr<Filter>>;

template <typename Kind, typename State>
Loaded Wrap(absl::StatusOr<State> state) {
  if (!state.ok()) return state.status();
  return std::make_unique<Kind>(*std::move(state));
}

Loaded ReadFilter(const std::string& path) {
  URLSIEVE_ASSIGN(const File file, File::Open(path));
  // A foreign file may be huge, so judge it before reading it all.
  std::string header(
      std::min<uint64_t>(file.size(), filter_internal::kHeaderBytes), '\0');
  URLSIEVE_TRY(file.ReadAt(0, header));
  URLSIEVE_TRY(filter_internal::CheckHeader(header, file.size()));
  URLSIEVE_ASSIGN(std::string bytes, file.ReadAll());
  return Filter::Deserialize(std::move(bytes));
}

}  // namespace

std::string_view FilterKindName(FilterKind kind) {
  constexpr std::string_view kNames[] = {"classic", "sliced", "scalable",
                                         "ribbon"};
  return kNames[static_cast<int>(kind) - 1];
}

Loaded Filter::Deserialize(std::string bytes) {
  using filter_internal::BloomTable;
  URLSIEVE_ASSIGN(const auto contents, filter_internal::OpenEnvelope(bytes));
  const auto [kind, body] = contents;
  switch (kind) {
    case FilterKind::kClassic:
      return Wrap<ClassicFilter>(
          BloomTable::Adopt(kind, std::move(bytes), body));
    case FilterKind::kSliced:
      return Wrap<SlicedFilter>(
          BloomTable::Adopt(kind, std::move(bytes), body));
    case FilterKind::kScalable:
      return Wrap<ScalableFilter>(filter_internal::BloomSeries::Read(body));
    case FilterKind::kRibbon:
      return Wrap<RibbonFilter>(
          filter_internal::Ribbon::Adopt(std::move(bytes), body));
  }
  return filter_internal::MalformedFilter();
}

Loaded Filter::Load(const std::string& path) {
  Loaded filter = ReadFilter(path);
  URLSIEVE_TRY(About(path, filter.status()));
  return filter;
}

absl::Status Filter::Save(const std::string& path) const {
  return ReplaceFile(path, Serialize());
}

}  // namespace urlsieve
