#include "recorder/exclusive_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "support/signal_block.hpp"

namespace ringfence::recorder {

void ExclusiveFileBuffer::open(std::filesystem::path& path) {
  const std::filesystem::path requested_path = path;
  std::error_code ignored;
  const int flags = O_WRONLY | O_CLOEXEC | (std::filesystem::is_other(path, ignored) ? 0 : O_CREAT | O_EXCL);
  for (int number = 2;; ++number) {
    file_.reset(::open(path.c_str(), flags, 0666));
    if (file_.is_open()) return;
    if (errno != EEXIST) throw std::system_error(errno, std::generic_category(), "cannot open the file");
    path.replace_filename(
        fmt::format("{}.{}{}", requested_path.stem().string(), number, requested_path.extension().string()));
  }
}

std::streamsize ExclusiveFileBuffer::xsputn(const char* data, std::streamsize size) {
  // A closed pipe or a file size limit must not terminate the process.
  support::SignalBlock signal_block{SIGPIPE, SIGXFSZ};
  for (std::string_view remaining(data, static_cast<std::size_t>(size)); !remaining.empty();) {
    const ssize_t byte_count = ::write(file_.get(), remaining.data(), remaining.size());
    if (byte_count >= 0) {
      remaining.remove_prefix(static_cast<std::size_t>(byte_count));
    } else if (const int error = errno; error != EINTR) {
      signal_block.consume_pending_signal();
      throw std::system_error(error, std::generic_category(), "cannot write the file");
    }
  }
  return size;
}

}  // namespace ringfence::recorder
