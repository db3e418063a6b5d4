#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ringfence/hazards/wire.hpp"
#include "ringfence/kernel/ids.hpp"
#include "ringfence/vec.hpp"

namespace ringfence {

/// The engine's handle to a drawable object: an index, an id or a pointer. Opaque to the library.
using Visual = std::uint64_t;

/// A visual and its new position, in world units.
struct Placement {
  Visual visual;
  Vec3 position;
};

/// The interface through which a `HazardClient` controls a game engine. Implementations must not throw or
/// call the client.
class Scene {
 public:
  virtual ~Scene() = default;

  /// Makes a pooled visual visible at `placement`, to draw the hazard that `hazard` describes.
  virtual void show(const Placement& placement, const SpawnMessage& hazard) = 0;
  /// Makes `visual` invisible. It returns to its pool, and may be shown again.
  virtual void hide(Visual visual) = 0;
  /// Frees `visual`, which is hidden and is not used again.
  virtual void destroy(Visual visual) = 0;

  /// Moves every anchored visual of the kind `part`. Called at most once per frame, and never with empty
  /// `placements` (C4).
  virtual void move_parts(std::span<const Placement> placements) = 0;
  /// Moves one anchored visual of the kind `model` to `placement`. Called once per frame for each (C4).
  virtual void move_model(const Placement& placement) = 0;

  /// Removes the trails and particles that remain from the previous use of `visual`.
  virtual void clear_effects(Visual visual) = 0;
  /// Stops `visual` from emitting trails and particles, and lets the existing ones fade.
  virtual void quiet_effects(Visual visual) = 0;

  /// Returns the position of `anchor`, or nothing if it is destroyed or not streamed in.
  virtual std::optional<Vec3> locate(const Instance& anchor) = 0;

  /// While `enabled` is true, the engine must call `HazardClient::step` once before it draws each frame (C3).
  virtual void set_stepping(bool enabled) = 0;
};

}  // namespace ringfence
