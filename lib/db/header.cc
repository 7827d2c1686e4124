#include "db/header.h"

#include <xxhash.h>

#include <cstddef>

#include "base/bytes.h"
#include "base/strings.h"

namespace urlsieve::db {
namespace {

uint64_t ChecksumOf(const Header& header) {
  return Checksum(header.bytes().substr(0, offsetof(Header, checksum)));
}

}  // namespace

uint64_t Checksum(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

absl::Status Damaged(std::string_view part) {
  return absl::DataLossError(Concat("the database is damaged in its ", part));
}

absl::StatusOr<Header> Header::Parse(std::string_view bytes,
                                     uint64_t file_size) {
  if (bytes.empty()) return absl::InvalidArgumentError("the file is empty");
  ByteReader start(bytes);
  if (start.Fixed<decltype(magic)>() != Header().magic) {
    return absl::InvalidArgumentError(
        "not a urlsieve database; `urlsieve compile` makes one from a list");
  }
  if (const auto version = start.Fixed<uint32_t>(); version > kFormatVersion) {
    return absl::UnimplementedError(Concat(
        "format version ", version,
        " needs a newer urlsieve; this one reads version ", kFormatVersion));
  }
  if (bytes.size() < sizeof(Header)) {
    return absl::DataLossError("the file is truncated in its header");
  }

  const auto header = LoadFixed<Header>(bytes.data());
  if (header.checksum != ChecksumOf(header)) return Damaged("header");
  if (file_size != header.file_size) {
    return absl::DataLossError(Concat(
        file_size < header.file_size ? "the file is truncated"
                                     : "the file is too long",
        ": ", file_size, " bytes where its header says ", header.file_size));
  }
  uint64_t left = file_size - sizeof(Header);
  for (const Extent& section : header.sections) {
    if (section.size > left) return Damaged("header");
    left -= section.size;
  }
  return header;
}

void Header::Seal() { checksum = ChecksumOf(*this); }

std::string_view Header::bytes() const { return AsBytes(std::span(this, 1)); }

}  // namespace urlsieve::db
