#pragma once

#include <string>
#include <string_view>

#include "ringfence/kernel/observer.hpp"

namespace ringfence::detail {

/// Forwards calls, errors and warnings to the game's `WarningHandler` and `Observer`.
class Diagnostics {
 public:
  Diagnostics(WarningHandler warn, Observer* observer) : warn_(std::move(warn)), observer_(observer) {}

  /// Returns null if the kernel has no observer.
  [[nodiscard]] Observer* get_observer() const { return observer_; }

  void notify_call_begin(const Call& call) const {
    if (observer_ != nullptr) observer_->on_call(call);
  }

  void notify_timer() const {
    if (observer_ != nullptr) observer_->on_timer();
  }

  void notify_call_end() const {
    if (observer_ != nullptr) observer_->on_return();
  }

  /// Passes `error` to `Observer::on_refusal`, and wraps it for the caller to return.
  [[nodiscard]] tl::unexpected<Error> report_error(Error error) const;

  /// Emits the warning "<source_name> threw: <exception message>". Call it only from a catch block.
  /// Recordings store the warning and replay compares it, so its text is part of the trace format.
  void report_exception(std::string_view source_name) const;

 private:
  WarningHandler warn_;
  Observer* observer_;
};

}  // namespace ringfence::detail
