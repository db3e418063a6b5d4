#pragma once

#include "check/target.hpp"
#include "targets/subject_conventions.hpp"

namespace ringfence::targets {

/// Executes ops on a subject: an external implementation in a child process. It sends ops ahead of their
/// responses, translates ids and conventions, and provides the checkers with a `SubjectResponse` for each op.
/// Ops that the subject does not support are not sent, so check its capabilities before a run.
class SubprocessTarget final : public check::Target {
 public:
  /// Starts the subject. Throws `FatalError` if it does not start.
  explicit SubprocessTarget(SubjectCommand command);
  ~SubprocessTarget() override;

  [[nodiscard]] check::EventOrigin get_origin() const override { return check::EventOrigin::subject; }
  [[nodiscard]] const transcript::Capabilities& get_capabilities() const override {
    return client_.get_capabilities();
  }
  void reset(check::CheckContext& context, transcript::EventSink& events,
             const check::TargetOptions& options) override;
  bool execute_op(const transcript::Op& op) override;
  void finish() override;

 private:
  class Run;

  SubjectClient client_;
  Conventions conventions_;
  std::unique_ptr<Run> run_;
};

}  // namespace ringfence::targets
