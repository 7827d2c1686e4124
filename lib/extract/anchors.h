// The byte patterns that the prefilter looks for, and their lookup tables.
#ifndef URLSIEVE_EXTRACT_ANCHORS_H_
#define URLSIEVE_EXTRACT_ANCHORS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "extract/byte_sets.h"
#include "url/defang.h"

namespace urlsieve::extract {

inline constexpr size_t kAnchorBytes = 4;

// The choices for each of four bytes in a row. None stands for any byte.
using Anchor = std::array<std::string_view, kAnchorBytes>;

inline constexpr Anchor kTextAnchors[] = {
    {"txfTXF", "txpTXP", "psPS", ":"},  // http: https: hxxp: ftp:
    {":", "/\\]", "/\\"},               // :// [:]//
    {"wW", "wW", "wW", ".[({&=\\"},     // www. and the start of an escaped dot
    {"&", "#", "0123456789xX"},
    {"&", "cTNs", "oae", "lbw"},  // &colon; &Tab; &NewLine; &sol;
    {"\\", "ux", "0234567"},
    {"=", "\r\n"},         // A soft line break.
    {"=", "235", "ACEF"},  // Quoted : \ . /
    // The rest share a table with the other kinds.
    {"=", "57", "7", "=wW"},  // A quoted w.
    {url::kDefangOpeners, ".", "])}"},
    {url::kDefangOpeners, "dD", "oO", "tT"},
};

// "://", "www." and "WWW." at each of the three alignments.
inline constexpr Anchor kBase64Anchors[] = {
    {"O6", "iL", "8y", "v89+/-_"},
    {"DTjz", "o", "v", "L"},
    {"d3", "3d", "d3", "3yc"},
    {"Vd", "1X", "dVc", "Xyu"},
};

// "PK\3\4" and "ustar".
inline constexpr Anchor kPackedAnchors[] = {{"Pu", "Ks", "\3t", "\4a"}};

// Sixteen anchors in two tables of eight.
struct AnchorTables {
  std::array<std::array<ByteSets, kAnchorBytes>, 2> sets = {};
  int count = 0;
  // The bits of each kind in the second table. The first is all text.
  uint8_t text = 0;
  uint8_t base64 = 0;
  uint8_t packed = 0;

  constexpr uint8_t Add(std::span<const Anchor> anchors) {
    uint32_t bits = 0;
    for (const Anchor& anchor : anchors) {
      for (size_t at = 0; at < kAnchorBytes; ++at) {
        for (int byte = 0; byte < 256; ++byte) {
          if (anchor[at].empty() ||
              IsOneOf(static_cast<char>(byte), anchor[at])) {
            sets[count / 8][at].Add(byte, count % 8);
          }
        }
      }
      bits |= 1 << count++;
    }
    return bits >> 8;
  }
};

inline constexpr AnchorTables kAnchorTables = [] {
  static_assert(std::size(kTextAnchors) >= 8);
  AnchorTables tables;
  tables.text = tables.Add(kTextAnchors);
  tables.base64 = tables.Add(kBase64Anchors);
  tables.packed = tables.Add(kPackedAnchors);
  return tables;
}();

inline constexpr ByteSets kBase64Digits = AsciiSet(
    [](char byte) { return IsAlphanumeric(byte) || IsOneOf(byte, "+/-_"); });

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_ANCHORS_H_
