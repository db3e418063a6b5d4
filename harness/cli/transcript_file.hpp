#pragma once

#include "transcript/files.hpp"

namespace ringfence::cli {

/// Writes a transcript in the encoding that its extension selects. Nothing appears at the path before
/// `commit`. The constructor and `commit` throw `FatalError`.
class TranscriptFile {
 public:
  explicit TranscriptFile(const std::filesystem::path& path)
      : encoding_(transcript::get_encoding(path)),
        file_(path),
        sink_(make_writer(file_.stream(), encoding_)) {}

  [[nodiscard]] transcript::Sink& get_sink() { return *sink_; }
  void commit() { file_.commit(); }

 private:
  transcript::Encoding encoding_;
  support::OutputFile file_;
  std::unique_ptr<transcript::Sink> sink_;
};

}  // namespace ringfence::cli
