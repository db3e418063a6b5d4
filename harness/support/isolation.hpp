#pragma once

// Child processes for running code whose crash or hang must not end this process.

#include <sys/types.h>

#include <array>
#include <chrono>
#include <functional>
#include <string>

namespace ringfence::support {

/// Far longer than any generated scenario takes, even under sanitizers.
inline constexpr std::chrono::seconds hang_timeout{20};

/// Maps `size` zeroed bytes that forked children share. Throws `std::system_error`.
[[nodiscard]] void* map_shared_memory(std::size_t size);
void unmap_shared_memory(void* memory, std::size_t size);

/// Owns a `T` that stays shared with child processes. `T` must not contain pointers.
template <class T>
class SharedMemory {
 public:
  SharedMemory() : value_(new(map_shared_memory(sizeof(T))) T{}) {}
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory() { unmap_shared_memory(value_, sizeof(T)); }

  T* operator->() const { return value_; }
  T& operator*() const { return *value_; }

 private:
  T* value_;
};

/// A string that can be stored in shared memory. It keeps the first 63 bytes.
class FixedString {
 public:
  FixedString() = default;
  explicit FixedString(std::string_view text) { text.copy(characters_.data(), characters_.size() - 1); }

  [[nodiscard]] std::string to_string() const { return characters_.data(); }

 private:
  std::array<char, 64> characters_{};
};

/// Forks a child that runs `work`, and that is killed if this process exits. It exits with 1 if `work`
/// throws. Throws `std::system_error` if the fork fails.
[[nodiscard]] pid_t start_child(const std::function<void()>& work);

/// Runs `work` in a child with its standard error discarded, and returns its result as a `FixedString` keeps
/// it. Returns "crash" if the child dies, and "hang" if it exceeds `timeout`, which is unlimited if it is 0.
[[nodiscard]] std::string run_isolated(const std::function<std::string()>& work,
                                       std::chrono::seconds timeout = hang_timeout);

}  // namespace ringfence::support
