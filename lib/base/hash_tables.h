// Abseil's hash tables, for code that survives running out of memory. A table
// that has failed to grow is broken, and destroying it would crash, so these
// leak it instead. It must not be used again.
#ifndef URLSIEVE_BASE_HASH_TABLES_H_
#define URLSIEVE_BASE_HASH_TABLES_H_

#include <memory>
#include <new>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace urlsieve {
namespace hash_tables_internal {

// Notes a failure where all of its copies can see it.
template <typename T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  Allocator(const Allocator&) = default;
  Allocator& operator=(const Allocator&) = default;
  template <typename Other>
  // NOLINTNEXTLINE(google-explicit-constructor): allocators convert.
  Allocator(const Allocator<Other>& other) : has_failed(other.has_failed) {}

  T* allocate(size_t count) {
    try {
      return std::allocator<T>().allocate(count);
    } catch (const std::bad_alloc&) {
      *has_failed = true;
      throw;
    }
  }
  void deallocate(T* items, size_t count) {
    std::allocator<T>().deallocate(items, count);
  }
  bool operator==(const Allocator& /*other*/) const { return true; }

  std::shared_ptr<bool> has_failed = std::make_shared<bool>();
};

template <typename Table>
class Guarded : public Table {
 public:
  using Table::Table;
  Guarded() : Table(0) {}
  Guarded(Guarded&&) noexcept = default;
  Guarded& operator=(Guarded&&) noexcept = default;
  ~Guarded() {
    const auto allocator = this->get_allocator();
    if (*allocator.has_failed) std::construct_at<Table>(this, allocator);
  }
};

}  // namespace hash_tables_internal

template <typename Key, typename Value,
          typename Plain = absl::flat_hash_map<Key, Value>>
using HashMap = hash_tables_internal::Guarded<absl::flat_hash_map<
    Key, Value, typename Plain::hasher, typename Plain::key_equal,
    hash_tables_internal::Allocator<typename Plain::value_type>>>;

template <typename Key, typename Plain = absl::flat_hash_set<Key>>
using HashSet = hash_tables_internal::Guarded<
    absl::flat_hash_set<Key, typename Plain::hasher, typename Plain::key_equal,
                        hash_tables_internal::Allocator<Key>>>;

}  // namespace urlsieve

#endif  // URLSIEVE_BASE_HASH_TABLES_H_
