// ICU supplies the mappings, but its own UTS #46 call refuses the letters that
// are newer than it is, which browsers accept. So the steps are taken here.
#include "url/idna.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>

#include "url/uts46_updates.h"

namespace urlsieve::url {
namespace {

// DNS allows 63 bytes a label. The limit keeps two quadratic steps short.
constexpr int kMaxMappedLength = 256;
constexpr char16_t kDisallowed = 0xFFFD;

void AppendMapping(char32_t c, const icu::Normalizer2& uts46,
                   icu::UnicodeString& out) {
  const MappedRun* run = std::partition_point(
      std::begin(kUts46Updates), std::end(kUts46Updates),
      [c](const MappedRun& other) { return other.last < c; });
  icu::UnicodeString mapping;
  if (run != std::end(kUts46Updates) && run->first <= c) {
    if (run->target == kIgnored) return;
    out.append(static_cast<UChar32>(run->target + (c - run->first)));
  } else if (u_isdefined(c) && uts46.getDecomposition(c, mapping)) {
    out.append(mapping);
  } else {
    out.append(static_cast<UChar32>(c));
  }
}

// RFC 3492, with its names for the constants.
class Punycode {
 public:
  static std::string Encode(std::u32string_view label) {
    Punycode code;
    for (const char32_t c : label) {
      if (c < 0x80) code.text_ += static_cast<char>(c);
    }
    const size_t basic = code.text_.size();
    if (basic == label.size()) return code.text_;
    if (basic > 0) code.text_ += '-';

    std::u32string pending(label);
    std::erase_if(pending, [](char32_t c) { return c < 0x80; });
    std::sort(pending.begin(), pending.end());
    pending.erase(std::unique(pending.begin(), pending.end()), pending.end());
    size_t done = basic;
    uint64_t delta = 0;
    char32_t floor = 0x80;
    for (const char32_t next : pending) {
      delta += (next - floor) * (done + 1);
      for (const char32_t c : label) {
        if (c < next) ++delta;
        if (c != next) continue;
        code.AppendDelta(delta);
        code.Adapt(delta / (done == basic ? kDamp : 2), done + 1);
        ++done;
        delta = 0;
      }
      ++delta;
      floor = next + 1;
    }
    return "xn--" + code.text_;
  }

 private:
  static constexpr int64_t kBase = 36, kTMin = 1, kTMax = 26;
  static constexpr int64_t kSkew = 38, kDamp = 700;

  void AppendDelta(int64_t delta) {
    constexpr std::string_view kDigits = "abcdefghijklmnopqrstuvwxyz0123456789";
    for (int64_t k = kBase;; k += kBase) {
      const int64_t threshold = std::clamp(k - bias_, kTMin, kTMax);
      if (delta < threshold) break;
      text_ += kDigits[threshold + (delta - threshold) % (kBase - threshold)];
      delta = (delta - threshold) / (kBase - threshold);
    }
    text_ += kDigits[delta];
  }

  void Adapt(int64_t delta, int64_t count) {
    delta += delta / count;
    for (bias_ = 0; delta > (kBase - kTMin) * kTMax / 2; bias_ += kBase) {
      delta /= kBase - kTMin;
    }
    bias_ += (kBase - kTMin + 1) * delta / (delta + kSkew);
  }

  std::string text_;
  int64_t bias_ = 72;
};

}  // namespace

std::optional<std::string> LabelToAscii(std::string_view label) {
  UErrorCode error = U_ZERO_ERROR;
  static const icu::Normalizer2* const uts46 =
      icu::Normalizer2::getInstance(nullptr, "uts46", UNORM2_COMPOSE, error);
  static const icu::Normalizer2* const nfc =
      icu::Normalizer2::getNFCInstance(error);

  const auto input = icu::UnicodeString::fromUTF8(
      {label.data(), static_cast<int32_t>(label.size())});
  icu::UnicodeString mapped;
  for (int32_t i = 0; i < input.length(); i = input.moveIndex32(i, 1)) {
    AppendMapping(input.char32At(i), *uts46, mapped);
    if (mapped.length() > kMaxMappedLength) return std::nullopt;
  }
  // A new '.' or '%' would be read differently the second time.
  for (const char16_t refused : {kDisallowed, u'.', u'%'}) {
    if (mapped.indexOf(refused) >= 0) return std::nullopt;
  }

  const icu::UnicodeString composed = nfc->normalize(mapped, error);
  std::u32string points;
  for (int32_t i = 0; i < composed.length(); i = composed.moveIndex32(i, 1)) {
    points += static_cast<char32_t>(composed.char32At(i));
  }
  return Punycode::Encode(points);
}

}  // namespace urlsieve::url
