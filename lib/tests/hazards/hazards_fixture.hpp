#pragma once

#include "kernel_fixture.hpp"

namespace ringfence::test {

/// A `KernelFixture` with a `Hazards` system, in which definition 1 has an outer radius of 5.
class HazardsFixture : public KernelFixture {
 protected:
  HazardsFixture() { EXPECT_TRUE(hazards->define(1, {.outer = 5})); }

  /// Spawns the definition `id` at the origin, and clears the event log.
  Hazard spawn_hazard(HazardId id = 1) {
    const Hazard hazard = hazards->spawn(id, Vec3{}).value();
    drain_events();
    return hazard;
  }

  std::optional<Hazards> hazards{kernel};
};

}  // namespace ringfence::test
