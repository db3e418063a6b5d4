#include <iostream>

#include "cli/commands.hpp"
#include "cli/subject_options.hpp"
#include "targets/subject_server.hpp"

namespace ringfence::cli {
namespace {

class ServeCommand final : public Command {
 public:
  explicit ServeCommand(CLI::App& app)
      : Command(app, "serve", "Speak the subject protocol for the library, or for a Lua or Luau file",
                "< scenario.jsonl") {
    subject_.add_file_options(paths);
  }

  [[nodiscard]] ExitCode run(const Console& console) const override {
    if (subject_.has_script() || subject_.files.prelude) {
      hosts::serve(subject_.files);
    } else {
      targets::serve_library(std::cin, console.out);
    }
    return ExitCode::success;
  }

 private:
  SubjectOptions subject_;
};

}  // namespace

std::unique_ptr<Command> make_serve_command(CLI::App& app) { return std::make_unique<ServeCommand>(app); }

}  // namespace ringfence::cli
