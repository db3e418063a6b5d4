#pragma once

#include "cli/path_registry.hpp"
#include "report/junit.hpp"

namespace ringfence::cli {

/// The file that --junit names. A CI service publishes whatever it finds there, so a passing report from an
/// earlier run must never survive this run. Without --junit, nothing is written.
class JunitFile {
 public:
  explicit JunitFile(std::string suite_name) : suite_name_(std::move(suite_name)) {}

  /// Adds --junit, which rejects an existing file that is neither a report nor named *.xml.
  void add_option(PathRegistry& paths);
  [[nodiscard]] bool is_requested() const { return path_.has_value(); }

  /// Throws `FatalError` if the file cannot be written.
  void write_results(const std::vector<report::TestCase>& test_cases) const;
  /// Writes a report with the single error `cause` if it can, also for a command line that failed to parse.
  /// It never replaces a file that is not a report.
  void write_error(const std::string& cause) const;
  /// Replaces an existing report with an error, in case this process is killed before it writes its own.
  void invalidate_report() const;

 private:
  std::string suite_name_;
  const CLI::Option* option_ = nullptr;
  /// Set only once the command line has been parsed.
  std::optional<Path> path_;
};

}  // namespace ringfence::cli
