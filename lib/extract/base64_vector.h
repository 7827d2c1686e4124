// The two steps of decoding base64, apart so that four phases share the first.
#ifndef URLSIEVE_EXTRACT_BASE64_VECTOR_H_
#define URLSIEVE_EXTRACT_BASE64_VECTOR_H_

#include <cstddef>

namespace urlsieve::extract {

// Both functions may read and write this far past the end of their buffers.
inline constexpr size_t kBase64Slack = 256;

// Replaces each digit, of either alphabet, by its six bits.
void DigitsToValues(char* digits, size_t count);

// Packs each group of four values into three bytes.
void ValuesToBytes(const char* values, size_t groups, char* bytes);

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_BASE64_VECTOR_H_
