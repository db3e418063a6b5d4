#pragma once

#include <filesystem>
#include <vector>

#include "support/files.hpp"
#include "transcript/stream.hpp"

namespace ringfence::transcript {

/// Opens the transcript at `path`, or on standard input if `path` is "-". Throws `FatalError`.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  [[nodiscard]] Source& source() { return *source_; }

 private:
  support::InputStream input_;
  std::unique_ptr<Source> source_;
};

/// Returns the encoding for the extension of `path`. Throws `FatalError` unless it is .jsonl or .trace.
[[nodiscard]] Encoding get_encoding(const std::filesystem::path& path);

/// Returns `paths` with each directory replaced by the transcripts below it, sorted.
/// Throws `FatalError` for a directory that contains none.
[[nodiscard]] std::vector<std::filesystem::path> find_transcripts(
    const std::vector<std::filesystem::path>& paths);

}  // namespace ringfence::transcript
