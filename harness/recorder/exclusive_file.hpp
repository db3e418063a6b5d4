#pragma once

#include <filesystem>
#include <streambuf>

#include "support/file_descriptor.hpp"

namespace ringfence::recorder {

/// An output file that never overwrites another. It is unbuffered, so that a crash loses nothing written.
/// A failure to open or write throws `std::system_error`, and never raises a signal.
class ExclusiveFileBuffer : public std::streambuf {
 public:
  /// Creates `path`, or opens it if it is a pipe or a device. If the file exists, changes `path` from
  /// "a.trace" to the first unused of "a.2.trace", "a.3.trace" and so on.
  void open(std::filesystem::path& path);

 private:
  std::streamsize xsputn(const char* data, std::streamsize size) override;

  support::FileDescriptor file_;
};

}  // namespace ringfence::recorder
