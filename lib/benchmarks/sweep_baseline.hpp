#pragma once

// The sweep benchmarks' peer: a direct port of the original Luau design. Each hazard has a hash set of the
// players inside it and a hash map of every player's previous position, and tests every player.

#include <algorithm>
#include <cmath>
#include <functional>
#include <ringfence/hazards/band.hpp>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace ringfence::bench {

/// Assumes that the z axis is up.
class BaselineHazard {
 public:
  using Listener = std::function<void(std::size_t player, bool entered)>;

  explicit BaselineHazard(const Band& band) : band_(band) {}

  /// Calls `publish` for each entry and exit. A player's id is the index into `positions`.
  void sweep(const std::vector<Vec3>& positions, const Listener& publish) {
    for (std::size_t player = 0; player < positions.size(); ++player) {
      const Vec3 position = positions[player];
      Vec3& previous = previous_positions_.try_emplace(player, position).first->second;
      const bool is_inside = contains(position);
      const bool has_crossed = !is_inside && intersects_segment(previous, position);
      const bool was_inside = players_inside_.contains(player);
      previous = position;
      if (is_inside && !was_inside) {
        players_inside_.insert(player);
        publish(player, true);
      } else if (!is_inside && was_inside) {
        players_inside_.erase(player);
        publish(player, false);
      } else if (has_crossed) {
        publish(player, true);
        publish(player, false);
      }
    }
  }

 private:
  static double compute_length(double x, double y) { return std::sqrt(x * x + y * y); }

  [[nodiscard]] bool contains(Vec3 point) const {
    if (std::abs(point.z - band_.anchor.z) > band_.height) return false;
    const double distance = compute_length(point.x - band_.anchor.x, point.y - band_.anchor.y);
    return distance >= band_.inner && distance <= band_.outer;
  }

  [[nodiscard]] bool intersects_segment(Vec3 from, Vec3 to) const {
    const Vec3 anchor = band_.anchor;
    if (std::min(from.z, to.z) > anchor.z + band_.height || std::max(from.z, to.z) < anchor.z - band_.height)
      return false;
    const Vec2 a{from.x - anchor.x, from.y - anchor.y};
    const Vec2 b{to.x - anchor.x, to.y - anchor.y};
    const Vec2 delta{b.x - a.x, b.y - a.y};
    const double length_squared = delta.x * delta.x + delta.y * delta.y;
    const double t =
        length_squared > 1e-9 ? std::clamp(-(a.x * delta.x + a.y * delta.y) / length_squared, 0.0, 1.0) : 0;
    return compute_length(a.x + delta.x * t, a.y + delta.y * t) <= band_.outer &&
           std::max(compute_length(a.x, a.y), compute_length(b.x, b.y)) >= band_.inner;
  }

  Band band_;
  std::unordered_set<std::size_t> players_inside_;
  std::unordered_map<std::size_t, Vec3> previous_positions_;
};

}  // namespace ringfence::bench
