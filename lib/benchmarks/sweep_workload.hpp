#pragma once

// The workload of the hazard sweep: rings with radii 8 and 10, and players who move 2 units between sweeps.

#include "comparison.hpp"
#include "sweep_baseline.hpp"
#include "test_data.hpp"

namespace ringfence::bench {

/// Hazard anchors and a precomputed random walk for each player, in a square of side `width`.
struct SweepWorkload {
  SweepWorkload(std::size_t hazard_count, std::size_t player_count, double width) {
    std::mt19937 rng(1);
    anchors = generate_points(rng, hazard_count, width);
    frames.push_back(generate_points(rng, player_count, width));
    while (frames.size() * player_count < 1 << 14) {
      frames.push_back(frames.back());
      for (Vec3& position : frames.back()) {
        const double heading = sample_uniform(rng, 0, 2 * std::numbers::pi);
        position = {std::clamp(position.x + 2 * std::cos(heading), -width / 2, width / 2),
                    std::clamp(position.y + 2 * std::sin(heading), -width / 2, width / 2), 0};
      }
    }
  }

  /// The frames play forward and then backward, so that positions are continuous for every `tick`.
  [[nodiscard]] const std::vector<Vec3>& get_positions(std::size_t tick) const {
    const std::size_t period = 2 * (frames.size() - 1);
    return frames[std::min(tick % period, period - tick % period)];
  }

  std::vector<Vec3> anchors;
  std::vector<std::vector<Vec3>> frames;
};

/// Runs the workload on the library.
class LibraryFixture {
 public:
  explicit LibraryFixture(std::shared_ptr<const SweepWorkload> workload, bool swept = false)
      : workload_(std::move(workload)) {
    or_throw(hazards_.define(1, {.inner = 8, .outer = 10, .swept = swept}));
    for (const Vec3 anchor : workload_->anchors) or_throw(hazards_.spawn(1, anchor));
    for (PlayerId id = 0; const Vec3 position : workload_->frames[0])
      kernel_.roster().join(id++, {.position = position});
  }

  /// Moves every player and sweeps once. Returns a checksum of all events so far.
  std::uint64_t run_tick() {
    for (PlayerId id = 0; const Vec3 position : workload_->get_positions(tick_++))
      kernel_.roster().move(id++, position);
    hazards_.sweep();
    return checksum_;
  }

 private:
  std::shared_ptr<const SweepWorkload> workload_;
  Kernel kernel_{nullptr};
  Hazards hazards_{kernel_, {.skip_loop = true, .up = Up::z}};
  std::size_t tick_ = 0;
  std::uint64_t checksum_ = 0;
  Subscription on_entered_ = kernel_.bus().on<HazardEntered>([this](const HazardEntered& event) {
    update_checksum(checksum_, static_cast<std::uint64_t>(event.player) * 2 + 1);
  });
  Subscription on_left_ = kernel_.bus().on<HazardLeft>([this](const HazardLeft& event) {
    update_checksum(checksum_, static_cast<std::uint64_t>(event.player) * 2);
  });
};

/// Runs the workload on `BaselineHazard`, which reads the positions without copying them to a roster.
class BaselineFixture {
 public:
  explicit BaselineFixture(std::shared_ptr<const SweepWorkload> workload) : workload_(std::move(workload)) {
    for (const Vec3 anchor : workload_->anchors) hazards_.emplace_back(Band{anchor, 8, 10, 6, Up::z});
  }

  /// Sweeps once. Returns a checksum of all events so far.
  std::uint64_t run_tick() {
    const std::vector<Vec3>& positions = workload_->get_positions(tick_++);
    for (BaselineHazard& hazard : hazards_) hazard.sweep(positions, listener_);
    return checksum_;
  }

 private:
  std::shared_ptr<const SweepWorkload> workload_;
  std::vector<BaselineHazard> hazards_;
  std::size_t tick_ = 0;
  std::uint64_t checksum_ = 0;
  BaselineHazard::Listener listener_ = [this](std::size_t player, bool entered) {
    update_checksum(checksum_, player * 2 + (entered ? 1 : 0));
  };
};

}  // namespace ringfence::bench
