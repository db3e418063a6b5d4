#pragma once

#include <atomic>
#include <string>
#include <thread>

namespace ringfence::hosts {

/// Measures the total time that a user's code runs in this process. After `timeout_seconds`, `has_expired`
/// is true and the interpreter must abort the code. If it is still running one second later, as in a long
/// string match, the watchdog prints `timeout_message` and exits the process with status 2.
class Watchdog {
 public:
  Watchdog(double timeout_seconds, std::string timeout_message);

  [[nodiscard]] bool has_expired() const { return has_expired_; }

  /// Time is counted only during the lifetime of a `TimedScope`. Scopes must not nest.
  class TimedScope {
   public:
    explicit TimedScope(Watchdog& watchdog) : is_running_(watchdog.is_running_) { is_running_ = true; }
    ~TimedScope() { is_running_ = false; }
    TimedScope(const TimedScope&) = delete;
    TimedScope& operator=(const TimedScope&) = delete;

   private:
    std::atomic<bool>& is_running_;
  };

 private:
  std::atomic<bool> is_running_ = false;
  std::atomic<bool> has_expired_ = false;
  std::jthread thread_;
};

}  // namespace ringfence::hosts
