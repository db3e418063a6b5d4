#pragma once

#include <set>

#include "ringfence/hazards/client.hpp"
#include "ringfence/hazards/hazards.hpp"
#include "world/simulated_link.hpp"

namespace ringfence::world {

/// One player's `HazardClient`, with its link from the server and a `Scene` that emits an event per call.
class SimulatedClient : private Scene {
 public:
  /// If `frame_period` is empty, the client steps only on `client.step` ops.
  SimulatedClient(Kernel& kernel, EventEmitter& emitter, PlayerId player,
                  std::optional<Duration> frame_period);

  /// Defines the visual of `op` with the radii of `hazard`. Emits an error if the library rejects it.
  void define(const transcript::op::ClientDefine& op, const HazardDefinition& hazard);
  void set_streamed_in(const Instance& anchor, bool present);

  [[nodiscard]] HazardClient& get_hazard_client() { return client_; }
  [[nodiscard]] SimulatedLink& get_link() { return link_; }

 private:
  void show(const Placement& placement, const SpawnMessage& hazard) override;
  void hide(Visual visual) override { emit<transcript::event::VisualReleased>(visual); }
  void destroy(Visual visual) override { emit<transcript::event::VisualDestroyed>(visual); }
  void move_parts(std::span<const Placement> placements) override;
  void move_model(const Placement& placement) override;
  void clear_effects(Visual visual) override { emit<transcript::event::VisualCleared>(visual); }
  void quiet_effects(Visual visual) override { emit<transcript::event::VisualQuieted>(visual); }
  std::optional<Vec3> locate(const Instance& anchor) override;
  void set_stepping(bool enabled) override;

  template <class EventType>
  void emit(Visual visual, auto... fields) {
    emitter_.emit(EventType{player_, static_cast<std::int64_t>(visual), fields...});
  }

  Kernel& kernel_;
  EventEmitter& emitter_;
  PlayerId player_;
  std::optional<Duration> frame_period_;
  Visual last_visual_id_ = 0;
  /// A generation identifies one body.
  std::set<std::uint64_t> streamed_out_generations_;
  Timer frame_timer_;
  SimulatedLink link_;
  /// Declared last, because its destructor calls the scene, which uses the other members.
  HazardClient client_;
};

}  // namespace ringfence::world
