#pragma once

#include "lint/geometry.hpp"
#include "ringfence/zones/definition.hpp"

namespace ringfence::lint {

/// A horizontal line segment from one side of a shape to the other.
struct Chord {
  Vec2 midpoint;
  double z;
  /// A unit vector.
  Vec2 direction;
  double width;
};

/// Appends to `chords` the two axes of each cylinder, sphere and box in `zone`, and the chords across the
/// arms of each polygon that are narrower than `max_width`. `zone` must be valid.
void add_chords(const ZoneDefinition& zone, double max_width, std::vector<Chord>& chords);

}  // namespace ringfence::lint
