#pragma once

#include <deque>
#include <vector>

#include "model/prediction_writer.hpp"

namespace ringfence::model {

/// Simulates delay, loss and duplication of the frames sent to one client.
class Link {
 public:
  void configure(const op::LinkSet& settings) {
    settings_ = settings;
    rng_state_ = static_cast<std::uint64_t>(settings.seed.value_or(0));
  }

  /// Overrides the random delays for one future frame.
  void enqueue_delays(const std::vector<double>& delays) { queued_delays_.push_back(delays); }

  /// Returns one delay in seconds for each copy of the next frame that arrives. Empty if the frame is lost.
  std::vector<double> get_next_delays() {
    if (!queued_delays_.empty()) {
      std::vector<double> delays = std::move(queued_delays_.front());
      queued_delays_.pop_front();
      return delays;
    }
    const bool lost = generate_uniform() < settings_.loss.value_or(0);
    const double first = generate_delay();
    const bool duplicated = generate_uniform() < settings_.duplicate.value_or(0);
    const double second = generate_delay();
    if (lost) return {};
    if (duplicated) return {first, second};
    return {first};
  }

 private:
  double generate_delay() {
    return settings_.delay.value_or(0) + generate_uniform() * settings_.jitter.value_or(0);
  }

  /// SplitMix64, scaled to [0, 1).
  double generate_uniform() {
    rng_state_ += 0x9e3779b97f4a7c15;
    std::uint64_t mixed = rng_state_;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111eb;
    mixed ^= mixed >> 31U;
    return static_cast<double>(mixed >> 11U) / 0x1p53;
  }

  op::LinkSet settings_;
  std::uint64_t rng_state_ = 0;
  std::deque<std::vector<double>> queued_delays_;
};

}  // namespace ringfence::model
