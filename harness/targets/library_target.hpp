#pragma once

#include "check/runner.hpp"

namespace ringfence::targets {

/// Executes ops on the library, in this process.
class LibraryTarget final : public check::Target {
 public:
  [[nodiscard]] check::EventOrigin get_origin() const override { return check::EventOrigin::library; }

  void reset(check::CheckContext& /*context*/, transcript::EventSink& events,
             const check::TargetOptions& options) override {
    world_.emplace(events, options.max_work);
  }

  bool execute_op(const transcript::Op& op) override {
    world_->apply(op);
    return true;
  }

  void finish() override { world_.reset(); }

 private:
  std::optional<world::World> world_;
};

/// Calls `run_transcript` with a `LibraryTarget`.
[[nodiscard]] inline check::RunResult run_on_library(transcript::Source& source,
                                                     const check::RunOptions& options) {
  LibraryTarget target;
  return run_transcript(source, target, options);
}

}  // namespace ringfence::targets
