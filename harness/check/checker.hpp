#pragma once

#include <functional>
#include <memory>

#include "check/check_context.hpp"

namespace ringfence::check {

/// Observes one run, and adds its findings to the `CheckContext` that it was constructed with.
/// An op is valid until the next `begin_op`, and an event only during `on_event`.
class Checker {
 public:
  virtual ~Checker() = default;

  virtual void begin_op(const Op& /*op*/) {}
  /// In a log, events may precede the first op.
  virtual void on_event(const Event& /*event*/) {}
  /// Not called for an op that the target failed to complete.
  virtual void end_op(const Op& /*op*/) {}
  /// Called once, also if the run ended early (see `CheckContext::is_complete`).
  virtual void finish() {}
};

/// Constructs a checker for one run.
using CheckerFactory = std::function<std::unique_ptr<Checker>(CheckContext&)>;
using CheckerList = std::vector<CheckerFactory>;

/// Returns a factory that constructs `T(context, arguments...)`. Use `std::ref` for a reference argument.
template <class T>
[[nodiscard]] CheckerFactory make_checker(auto... arguments) {
  return [=](CheckContext& context) { return std::make_unique<T>(context, arguments...); };
}

}  // namespace ringfence::check
