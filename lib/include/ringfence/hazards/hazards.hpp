#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "ringfence/hazards/band.hpp"
#include "ringfence/hazards/hazard.hpp"
#include "ringfence/hazards/radius.hpp"
#include "ringfence/hazards/wire.hpp"
#include "ringfence/kernel/kernel.hpp"

namespace ringfence {

/// The parameters of one type of hazard, for `Hazards::define`. Lengths are in world units.
struct HazardDefinition {
  /// The inner radius of the band.
  Radius inner = 0;
  /// The outer radius of the band. Required.
  std::optional<Radius> outer{};
  /// The band's extent above its anchor, and also below it. Not negative or NaN.
  double height = 6;
  /// The time from spawn to expiry. Not negative or NaN. If empty, the hazard lives until it is stopped or
  /// loses its anchor.
  std::optional<double> duration_seconds{};
  /// If true, the anchor and the radii are interpolated between sweeps, so that a moving or growing band
  /// cannot skip a player (H23).
  bool swept = false;
};

/// Optional arguments of `Hazards::spawn`.
struct SpawnOptions {
  /// A value that is sent to the clients, to vary their visuals. Defaults to the serial.
  std::optional<double> seed{};
  /// Overrides `HazardDefinition::duration_seconds`. Not negative or NaN.
  std::optional<double> duration_seconds{};
};

/// Options of the `Hazards` constructor.
struct HazardOptions {
  /// Broadcasts a packet to the clients. May be empty. An exception from it becomes a warning.
  std::function<void(const Packet&)> send{};
  /// Sweeps per second, from 0.001 to 1000.
  double tick_rate = 8;
  /// If true, no timer is scheduled, and the game calls `Hazards::sweep`.
  bool skip_loop = false;
  /// The vertical axis of every band.
  Up up = Up::y;
  /// The serial of the first hazard, from 1 to 65535.
  Serial first_serial = 1;
};

/// The server's hazard system. It publishes an event on the kernel's bus when a player enters or leaves a
/// hazard. It applies no damage: see `Effects`.
class Hazards {
 public:
  /// `kernel` must outlive this object.
  /// Throws std::invalid_argument if `options.tick_rate` is out of range or `options.first_serial` is 0.
  explicit Hazards(Kernel& kernel, HazardOptions options = {});
  Hazards(const Hazards&) = delete;
  Hazards& operator=(const Hazards&) = delete;
  /// Discards all hazards without events or packets, because their receivers may no longer exist. Call
  /// `destroy` first to retire the hazards normally.
  ~Hazards();

  /// Registers `definition` under `id` (H4).
  /// Errors: `invalid_id`, `outer_required`, `already_defined`, `invalid_radius` (an empty callable),
  /// `invalid_height`, `invalid_duration`.
  [[nodiscard]] Result<> define(HazardId id, HazardDefinition definition);
  /// Sets `HazardDefinition::swept` in the definition `id`. Hazards that are already live are unaffected.
  /// Errors: `unknown_id`.
  Result<> make_swept(HazardId id);
  /// Creates a hazard from the definition `id` at `anchor`, sends its spawn packet, and publishes
  /// `HazardSpawned` (H5). Players are first tested at the next sweep.
  /// Errors: `destroyed`, `unknown_id`, `invalid_duration`, `anchor_unresolved`, `serials_exhausted`.
  Result<Hazard> spawn(HazardId id, const Anchor& anchor, const SpawnOptions& options = {});

  /// Tests every player against every hazard, and retires the hazards that have expired or lost their anchor.
  /// The timer calls it unless `HazardOptions::skip_loop` is set. Does nothing during another sweep (H22).
  void sweep();
  /// Retires every hazard (H20). Later calls of `spawn` fail with `destroyed`. A second call does nothing.
  void destroy();

  /// Returns the definition `id`, or null if there is none. The pointer is valid for the lifetime of this
  /// object.
  [[nodiscard]] const HazardDefinition* definition(HazardId id) const;
  /// Returns the live hazards, in spawn order.
  [[nodiscard]] std::vector<Hazard> live() const;

 private:
  std::shared_ptr<detail::HazardManager> manager_;
};

}  // namespace ringfence
