#pragma once

#include <vector>

#include "ringfence/hazards/scene.hpp"

namespace ringfence::detail {

/// The visuals of one `VisualDefinition`, both idle and in use (C1).
class VisualPool {
 public:
  static constexpr int initial_size = 2;

  void add(Visual visual) {
    all_visuals_.push_back(visual);
    idle_visuals_.push_back(visual);
  }

  [[nodiscard]] bool has_idle_visual() const { return !idle_visuals_.empty(); }

  /// Returns the visual that was added or released last. Requires `has_idle_visual()`.
  Visual acquire() {
    const Visual visual = idle_visuals_.back();
    idle_visuals_.pop_back();
    return visual;
  }

  void release(Visual visual, Scene& scene) {
    scene.hide(visual);
    idle_visuals_.push_back(visual);
  }

  void destroy(Scene& scene) {
    for (const Visual visual : all_visuals_) scene.destroy(visual);
    all_visuals_.clear();
    idle_visuals_.clear();
  }

 private:
  std::vector<Visual> all_visuals_;
  std::vector<Visual> idle_visuals_;
};

}  // namespace ringfence::detail
