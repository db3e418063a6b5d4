#include <fmt/core.h>

#include <algorithm>

#include "check/checker_sets.hpp"
#include "cli/batch.hpp"
#include "report/event_diff_format.hpp"
#include "support/text.hpp"
#include "targets/library_target.hpp"

namespace ringfence::cli {
namespace {

check::RunResult replay_recording(transcript::Source& recording, const Console& console) {
  check::RunResult result =
      targets::run_on_library(recording, {check::get_expectation_checkers(transcript::Precision::same_bits)});
  if (!recording.release().empty() &&
      std::ranges::count(result.findings, check::Finding::Kind::divergence, &check::Finding::kind) > 0) {
    console.out << fmt::format(
        "{}: recorded by Ringfence {}, and this is {}. If a bug was fixed since, use --rejudge.\n",
        result.name, support::escape_text(recording.release()), RINGFENCE_RELEASE);
  }
  return result;
}

check::RunResult rejudge_recording(transcript::Source& recording, const Console& console) {
  check::EventDiff diff;
  check::RunResult result = targets::run_on_library(recording, {check::get_rejudge_checkers(diff)});
  if (!result.inconclusive || result.inconclusive->cause == check::Inconclusive::Cause::truncated_input)
    console.out << report::format_event_diff(diff, recording);
  return result;
}

class ReplayCommand final : public BatchCommand {
 public:
  explicit ReplayCommand(CLI::App& app)
      : BatchCommand(app, "replay", "Run recordings again, and require bit-identical events",
                     "traces/ --junit replay.xml", "Recordings to replay, or directories of them") {
    parser.add_flag("--rejudge", is_rejudge_,
                    "Check the rules instead of the recorded events, and list the events that changed");
  }

  [[nodiscard]] ExitCode run(const Console& console) const override {
    return check_files(find_input_files(), console, [&](const Path& /*path*/, transcript::Source& source) {
      ProgressMeter meter(console);
      ProgressSource recording(source, meter);
      return is_rejudge_ ? rejudge_recording(recording, console) : replay_recording(recording, console);
    });
  }

 private:
  bool is_rejudge_ = false;
};

}  // namespace

std::unique_ptr<Command> make_replay_command(CLI::App& app) { return std::make_unique<ReplayCommand>(app); }

}  // namespace ringfence::cli
