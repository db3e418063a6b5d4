#include "cli/subject_options.hpp"

#include <fmt/core.h>

#include "conformance/case_runner.hpp"
#include "support/text.hpp"
#include "targets/library_target.hpp"
#include "targets/subprocess_target.hpp"

namespace ringfence::cli {
namespace {

constexpr const char* subject_group = "Subject (without one, the Ringfence library is tested)";

struct FileOption {
  const char* flag;
  std::optional<Path> hosts::Files::* path;
  const char* description;
};

constexpr std::array<FileOption, 4> file_options{{
    {"--lua-zones", &hosts::Files::lua_zones, "Load the Lua 5.4 zone geometry module at PATH"},
    {"--lua-service", &hosts::Files::lua_service, "Load the Lua 5.4 client zone service at PATH"},
    {"--luau-hazards", &hosts::Files::luau_hazards, "Load the Luau hazards module at PATH"},
    {"--prelude", &hosts::Files::prelude,
     "Run the Lua or Luau file at PATH first, to define missing globals"},
}};

std::vector<std::string> get_file_arguments(const hosts::Files& files) {
  std::vector<std::string> arguments;
  for (const FileOption& option : file_options) {
    if (const std::optional<Path>& path = files.*option.path)
      arguments.push_back(option.flag + ("=" + path->string()));
  }
  return arguments;
}

}  // namespace

void SubjectOptions::add_options(CLI::App& command, PathRegistry& paths) {
  command
      .add_option("--subject", shell_command,
                  "Start the shell command COMMAND, which speaks the subject protocol")
      ->type_name("COMMAND")
      ->check(reject_empty_value)
      ->group(subject_group);
  add_file_options(paths);
  add_number_option(command, "--timeout", timeout_seconds, timeout_range,
                    "Seconds that the subject may take for one op (default 5)")
      ->group(subject_group);
}

void SubjectOptions::add_file_options(PathRegistry& paths) {
  for (const auto& [flag, path, description] : file_options)
    paths.add_option(PathRole::input, flag, files.*path, description)->group(subject_group);
}

std::unique_ptr<check::Target> SubjectOptions::make_target(const Console& console) const {
  if (shell_command && has_script())
    throw support::FatalError("ringfence: --subject cannot be combined with a Lua or Luau file");
  if (files.prelude && !has_script())
    throw support::FatalError("ringfence: --prelude needs --lua-zones, --lua-service or --luau-hazards");
  if (timeout_seconds && !has_subject())
    throw support::FatalError("ringfence: --timeout needs --subject or a Lua or Luau file");
  if (!has_subject()) return std::make_unique<targets::LibraryTarget>();

  targets::SubjectCommand command{{"/bin/sh", "-c", shell_command.value_or("")}};
  if (has_script()) {
    command.argv = get_file_arguments(files);
    command.argv.insert(command.argv.begin(), {console.program, "serve"});
  }
  command.timeout_seconds = timeout_seconds.value_or(command.timeout_seconds);
  return std::make_unique<targets::SubprocessTarget>(std::move(command));
}

std::string SubjectOptions::format_flags() const {
  std::string text = shell_command ? " --subject " + support::quote_shell_argument(*shell_command) : "";
  for (const std::string& argument : get_file_arguments(files))
    text.append(" ").append(support::quote_shell_argument(argument));
  return timeout_seconds ? fmt::format("{} --timeout {}", text, *timeout_seconds) : text;
}

view::SubjectRunner make_subject_runner(check::Target& target) {
  if (target.get_origin() != check::EventOrigin::subject) return nullptr;
  return [&target](transcript::Source& source, transcript::Sink& sink) {
    return conformance::run_case(target, conformance::load_case(source), {&sink});
  };
}

}  // namespace ringfence::cli
