#pragma once

#include <filesystem>
#include <memory>

#include "ringfence/kernel/kernel.hpp"

namespace ringfence {

struct RecorderOptions {
  /// The game time between writes to the file. A crash loses up to this much, and always the last call, which
  /// is buffered until the next call or `flush`.
  Duration flush_period = std::chrono::seconds(1);
};

/// Records a game's calls on one kernel in a .trace file, which `ringfence replay` reproduces bit for bit.
///
///     Recorder recorder("match.trace", warn);
///     Kernel kernel(warn, recorder.observer());
///
/// It never throws into the game. After an I/O error or an unsupported call, it calls `warn` once with the
/// cause and stops recording. The file then replays up to that point, and is reported as truncated.
class Recorder {
 public:
  /// Creates the file `path`. An existing file may record a crash, so it is never overwritten: if
  /// "match.trace" exists, the new file is "match.2.trace".
  Recorder(const std::filesystem::path& path, WarningHandler warn, RecorderOptions options = {});
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  /// Calls `finish`.
  ~Recorder();

  /// Returns the observer to pass to one kernel, which must not outlive the recorder.
  [[nodiscard]] Observer* observer();
  /// Returns the path of the file, including any number that the constructor added.
  [[nodiscard]] const std::filesystem::path& path() const;

  /// Writes every call that has returned to the file.
  void flush();
  /// Writes the end marker and stops recording. Returns false if an error stopped the recording.
  bool finish();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ringfence
