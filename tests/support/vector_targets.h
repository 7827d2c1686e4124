#ifndef URLSIEVE_TESTS_SUPPORT_VECTOR_TARGETS_H_
#define URLSIEVE_TESTS_SUPPORT_VECTOR_TARGETS_H_

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace urlsieve::testing {

// Runs `test` with dispatch forced to each Highway target that this CPU has.
template <typename Test>
void ForEachVectorTarget(const Test& test) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_SUPPORT_VECTOR_TARGETS_H_
