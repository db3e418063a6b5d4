#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "ringfence/hazards/radius.hpp"
#include "ringfence/hazards/scene.hpp"
#include "ringfence/kernel/kernel.hpp"

namespace ringfence {

/// The state of one hazard in the current frame, for `VisualDefinition::on_render`.
struct Render {
  /// The visual to update.
  Visual visual;
  /// The hazard's seed, as rounded in the spawn packet.
  double seed;
  /// The time since the spawn packet arrived (C2).
  double age_seconds;
  /// The definition's radii at `age_seconds`.
  Radii radii;
  /// The duration in the spawn packet. Empty if the hazard has none.
  std::optional<double> duration_seconds;
};

/// Selects how an anchored visual is moved: by `Scene::move_parts` or by `Scene::move_model` (C4).
enum class VisualKind : std::uint8_t { part, model };

/// How to draw the hazards of one `HazardId`. The callbacks may call the client, and may throw. An exception
/// from a curve, `on_acquire` or `on_render` retires that hazard's visual. Each definition warns once for
/// those and `create`, and once for `on_retire` (C9).
struct VisualDefinition {
  /// The inner radius. Use the server's curves for both radii, so that the drawn ring matches the tested
  /// ring.
  Radius inner = 0;
  /// The outer radius. Required.
  std::optional<Radius> outer{};
  /// Creates a hidden visual when the pool must grow. Required.
  std::function<Visual()> create{};
  /// How the visual is moved when its hazard follows an anchor.
  VisualKind kind = VisualKind::part;
  /// How long after its duration a hazard is still drawn if its retire packet never arrives (C6). A hazard
  /// without a duration is drawn for only this long, so increase it for such hazards.
  double lifetime_seconds = 10;
  /// How long a retired visual remains visible, so that it can fade out (C8).
  double linger_seconds = 0;
  /// Called after `Scene::show`, instead of `Scene::clear_effects`, with the visual and the hazard's `seed`
  /// (C7).
  std::function<void(Visual, double seed)> on_acquire{};
  /// Called by each `HazardClient::step` for each live hazard, after its visual has been moved (C7).
  std::function<void(const Render&)> on_render{};
  /// Called when the hazard retires, before its visual lingers or is hidden (C8).
  std::function<void(Visual, double seed)> on_retire{};
};

namespace detail {
class ClientState;
}

/// Draws the server's hazards on one client, using pooled visuals.
class HazardClient {
 public:
  /// `kernel` is the client's kernel, which provides the clock and the warning handler. `kernel` and `scene`
  /// must outlive this object.
  HazardClient(const Kernel& kernel, Scene& scene);
  HazardClient(const HazardClient&) = delete;
  HazardClient& operator=(const HazardClient&) = delete;
  /// Calls `destroy`.
  ~HazardClient();

  /// Registers `definition` for the hazards with `id`, and creates the first two visuals of its pool (C1).
  /// Errors: `destroyed`, `invalid_id`, `outer_required`, `already_defined`, `invalid_radius` (an empty
  /// callable), `create_required`, `invalid_duration` (a negative or NaN `lifetime_seconds` or
  /// `linger_seconds`).
  [[nodiscard]] Result<> define(HazardId id, VisualDefinition definition);

  /// Processes one packet. `frame` is its `Frame::bytes` and `anchor` is its `Packet::anchor`. A packet with
  /// an unknown hazard id or serial is ignored (C11).
  /// Errors: `destroyed`, then those of `decode`.
  Result<> receive(std::span<const std::uint8_t> frame, std::optional<Instance> anchor = {});
  /// Runs one frame: expires, moves and renders visuals. Does nothing if called during another `step`.
  void step();
  /// Hides and destroys every visual, without calling `on_retire` (C10). Later calls of `define` and
  /// `receive` fail with `destroyed`.
  void destroy();

 private:
  std::shared_ptr<detail::ClientState> state_;
};

}  // namespace ringfence
