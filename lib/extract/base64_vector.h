#ifndef URLSIEVE_EXTRACT_BASE64_VECTOR_H_
#define URLSIEVE_EXTRACT_BASE64_VECTOR_H_

#include <cstddef>

namespace urlsieve::extract {

// It may read and write this far past the end of its buffers.
inline constexpr size_t kBase64Slack = 256;

// Turns each group of four digits, of either alphabet, into three bytes.
void DigitsToBytes(const char* digits, size_t groups, char* bytes);

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_BASE64_VECTOR_H_
