#pragma once

#include "ringfence/hazards/hazards.hpp"

namespace ringfence::world {

/// Observes the library inside a `World`, for callers that need more than its events.
class WorldObserver : public Observer {
 public:
  /// Called first, and after each `hazard.restart`. `kernel` and `hazards` stay valid as long as the world.
  virtual void on_start(const Kernel& kernel, const Hazards& hazards, Up up) = 0;
};

}  // namespace ringfence::world
