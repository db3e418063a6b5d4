#pragma once

#include "cli/commands.hpp"
#include "cli/progress.hpp"

namespace ringfence::cli {

/// A command that checks each of several transcripts, and prints a verdict for them.
class BatchCommand : public Command {
 protected:
  /// `inputs_description` is the help for the PATH arguments.
  BatchCommand(CLI::App& app, const std::string& name, const std::string& description,
               const std::string& example, const std::string& inputs_description);

  /// Returns the transcripts that the PATH arguments name. Throws `FatalError` for a directory without any.
  [[nodiscard]] std::vector<Path> find_input_files() const;

  /// Calls `check_file` for each of `files` and prints the results, continuing after an error.
  [[nodiscard]] ExitCode check_files(
      const std::vector<Path>& files, const Console& console,
      const std::function<check::RunResult(const Path& path, transcript::Source& source)>& check_file) const;

 private:
  void print_result(const check::RunResult& result, bool is_only_file, const Console& console) const;

  std::vector<Path> inputs_;
  bool is_verbose_ = false;
};

}  // namespace ringfence::cli
