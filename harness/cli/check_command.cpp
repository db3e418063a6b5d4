#include "cli/batch.hpp"
#include "targets/log_target.hpp"

namespace ringfence::cli {
namespace {

class CheckCommand final : public BatchCommand {
 public:
  explicit CheckCommand(CLI::App& app)
      : BatchCommand(app, "check",
                     "Check the events in a game's log against the invariants, without running it",
                     "match.jsonl", "Logs to check, or directories of them") {}

  [[nodiscard]] ExitCode run(const Console& console) const override {
    return check_files(find_input_files(), console, [&](const Path& /*path*/, transcript::Source& source) {
      ProgressMeter meter(console);
      ProgressSource log(source, meter);
      return targets::check_log(log);
    });
  }
};

}  // namespace

std::unique_ptr<Command> make_check_command(CLI::App& app) { return std::make_unique<CheckCommand>(app); }

}  // namespace ringfence::cli
