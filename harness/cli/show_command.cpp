#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/transcript_file.hpp"
#include "support/text.hpp"

namespace ringfence::cli {
namespace {

class ShowCommand final : public Command {
 public:
  explicit ShowCommand(CLI::App& app)
      : Command(app, "show", "Print a transcript as JSON Lines, without running it", "ring.trace") {
    paths.add_option(PathRole::input, "FILE", input_, "The transcript to print")->required();
    paths.add_option(PathRole::output_file, "-o,--output", output_,
                     "Convert the transcript to PATH, a .jsonl or .trace, instead of printing it");
  }

  [[nodiscard]] ExitCode run(const Console& console) const override {
    transcript::InputFile input(input_);
    std::optional<TranscriptFile> file;
    if (output_) file.emplace(*output_);
    const std::unique_ptr<transcript::Sink> printer = make_writer(console.out, transcript::Encoding::jsonl);
    try {
      ProgressMeter meter(console);
      ProgressSource progress_source(input.source(), meter);
      if ((file ? copy_records(progress_source, file->get_sink()) : copy_records(input.source(), *printer)) ==
          0)
        throw support::FatalError(input.source().name(), "the file has no ops and no events");
    } catch (const support::TruncatedTraceError& error) {
      (file ? file->get_sink() : *printer).finish();
      if (!file) throw;
      file->commit();
      throw support::FatalError(fmt::format("{}\nWrote the records before that to {}", error.what(),
                                            support::escape_text(output_->string())));
    } catch (const support::FatalError&) {
      printer->finish();  // The records before the error are still useful.
      throw;
    }
    if (file) file->commit();
    return ExitCode::success;
  }

 private:
  Path input_;
  std::optional<Path> output_;
};

}  // namespace

std::unique_ptr<Command> make_show_command(CLI::App& app) { return std::make_unique<ShowCommand>(app); }

}  // namespace ringfence::cli
