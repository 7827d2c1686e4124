// The byte patterns that the prefilter looks for, and their lookup tables.
#ifndef URLSIEVE_EXTRACT_ANCHORS_H_
#define URLSIEVE_EXTRACT_ANCHORS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "extract/byte_sets.h"
#include "url/defang.h"

namespace urlsieve::extract {

inline constexpr size_t kAnchorBytes = 4;

inline constexpr std::string_view kAlphanumerics =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

// What an anchor is a sign of.
enum AnchorKind : uint8_t { kTextAnchor, kBase64Anchor, kPackedAnchor };

struct Anchor {
  AnchorKind kind;
  // A vector pass looks for eight blends of anchors. Those in one blend should
  // be so alike that it matches little else.
  int blend;
  // The choices for each of four bytes in a row. None stands for any byte,
  // which the first two must not be.
  std::array<std::string_view, kAnchorBytes> choices;
};

inline constexpr Anchor kAnchors[] = {
    {kTextAnchor, 0, {"txfTXF", "txpTXP", "psPS", ":"}},  // http: hxxps: ftp:
    {kTextAnchor, 0, {url::kDefangOpeners, "dD", "oO", "tT"}},
    {kTextAnchor, 1, {":", "/\\]", "/\\"}},  // :// [:]//
    {kTextAnchor, 1, {url::kDefangOpeners, ".", "])}"}},
    {kTextAnchor, 2, {"wW", "wW", "wW", ".[({&=\\"}},  // www. or an escaped dot
    {kTextAnchor, 3, {"&", "#", "0123456789xX"}},
    {kTextAnchor, 3, {"&", "cTNs", "oae", "lbw"}},  // &colon; &Tab; &sol;
    {kTextAnchor, 4, {"=", "\r\n"}},                // A soft line break.
    {kTextAnchor, 4, {"=", "235", "ACEFacef"}},     // Quoted : \ . /
    {kTextAnchor, 4, {"=", "57", "7", "=wW"}},      // A quoted w.
    {kTextAnchor,
     5,
     {"\\", "ux.", kAlphanumerics}},  // Escapes, a defanged dot.
    // "://", "www." and "WWW." at each of the three alignments.
    {kBase64Anchor, 6, {"O6", "iL", "8y", "v89+/-_"}},
    {kBase64Anchor, 6, {"DTjz", "o", "v", "L"}},
    {kBase64Anchor, 7, {"d3", "3d", "d3", "3yc"}},
    {kBase64Anchor, 7, {"Vd", "1X", "dVc", "Xyu"}},
    {kPackedAnchor, 2, {"Pu", "Ks", "\3t", "\4a"}},  // "PK\3\4" and "ustar"
};

struct AnchorTables {
  // Which of kAnchors start at `bytes`, a bit each.
  uint16_t Match(const uint8_t* bytes) const {
    return anchors[0][bytes[0]] & anchors[1][bytes[1]] & anchors[2][bytes[2]] &
           anchors[3][bytes[3]];
  }

  std::array<ByteSets, kAnchorBytes> blends = {};
  std::array<std::array<uint16_t, 256>, kAnchorBytes> anchors = {};
  std::array<uint16_t, 3> of_kind = {};
};

inline constexpr AnchorTables kAnchorTables = [] {
  static_assert(std::size(kAnchors) <= 16);
  AnchorTables tables;
  for (uint32_t bit = 1; const auto& [kind, blend, choices] : kAnchors) {
    tables.of_kind[kind] |= bit;
    for (size_t at = 0; at < kAnchorBytes; ++at) {
      const auto add = [&](uint8_t byte) {
        tables.blends[at].Add(byte, blend);
        tables.anchors[at][byte] |= bit;
      };
      for (const char byte : choices[at]) add(byte);
      for (int byte = 0; byte < 256 && choices[at].empty(); ++byte) add(byte);
    }
    bit <<= 1;
  }
  return tables;
}();

inline constexpr ByteSets kBase64Digits = AsciiSet(
    [](char byte) { return IsAlphanumeric(byte) || IsOneOf(byte, "+/-_"); });

inline constexpr ByteSets kCapitals =
    AsciiSet([](char byte) { return byte >= 'A' && byte <= 'Z'; });

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_ANCHORS_H_
