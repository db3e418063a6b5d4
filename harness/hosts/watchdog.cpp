#include "hosts/watchdog.hpp"

#include <chrono>
#include <cstdlib>
#include <iostream>

namespace ringfence::hosts {

Watchdog::Watchdog(double timeout_seconds, std::string timeout_message)
    : thread_(
          [this, timeout_seconds, timeout_message = std::move(timeout_message)](const std::stop_token& stop) {
            constexpr std::chrono::duration<double> tick(0.005);
            constexpr double grace_seconds = 1;
            for (double seconds = 0; !stop.stop_requested(); std::this_thread::sleep_for(tick)) {
              if (is_running_) seconds += tick.count();
              has_expired_ = seconds > timeout_seconds;
              if (seconds <= timeout_seconds + grace_seconds) continue;
              std::cerr << timeout_message << '\n';
              std::_Exit(2);
            }
          }) {}

}  // namespace ringfence::hosts
