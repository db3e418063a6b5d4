#pragma once

#include <unistd.h>

#include <utility>

namespace ringfence::support {

/// Owns a file descriptor, or none if it is negative.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor() { reset(); }

  [[nodiscard]] int get() const { return descriptor_; }
  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  /// Closes the current descriptor, and takes ownership of `descriptor`.
  void reset(int descriptor = -1) {
    if (const int previous = std::exchange(descriptor_, descriptor); previous >= 0) ::close(previous);
  }

 private:
  int descriptor_;
};

}  // namespace ringfence::support
