#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ringfence/kernel/kernel.hpp"
#include "ringfence/zones/zone.hpp"

namespace ringfence {

/// The description of a zone for `ZoneService::create`.
struct WatchedZone {
  /// 1 to 64 ASCII letters, digits or `_:-.`. Creating a zone with the same owner and id replaces the
  /// existing zone (S10).
  std::string id{};
  /// The shape, position and attachment.
  ZoneDefinition geometry{};
  /// How far outside the zone the player must be to exit, in world units. See `hysteresis_of` for the range
  /// and the default.
  std::optional<double> hysteresis{};
  /// The `ZoneEdge::name` of the zone's `ZoneEnter` and `ZoneExit`. If a name is empty, that event is not
  /// published.
  std::string enter_event{};
  std::string exit_event{};
  /// If true, a path that passes through the zone between two polls produces an enter and then an exit (S13).
  bool crossings = false;
};

/// Returns the effective hysteresis of `zone`, in world units (S3): `requested` clamped to 0.05..10, or, if
/// `requested` is empty or NaN, 8% of the bounding radius and at least 0.25.
[[nodiscard]] double hysteresis_of(const Zone& zone, std::optional<double> requested);
/// Returns the query that positions `zone` at its attached body in `roster` (S6), or a default query if it is
/// not attached. `local_player` resolves an `Attach::entity` of 0. Returns nothing if the body is absent, or
/// if its position or a yaw that the zone follows is not finite.
[[nodiscard]] std::optional<ZoneQuery> placement_of(const Zone& zone, const Roster& roster,
                                                    PlayerId local_player);

/// Options of the `ZoneService` constructor.
struct ZoneServiceOptions {
  /// If true, no timer is scheduled, and the game calls `ZoneService::poll`.
  bool skip_loop = false;
  /// The handle of the first zone. When replacing a service, continue from its last handle, so that no stale
  /// handle refers to a new zone.
  ZoneHandle first_handle = 1;
};

namespace detail {
class ZoneServiceState;
}

/// Polls one player's position against a set of zones, and publishes `ZoneEnter` and `ZoneExit` on the
/// kernel's bus. It runs on the player's machine, so use it only for presentation: grant nothing unless
/// `contains_player` on the server agrees.
///
/// An `owner` is any string that identifies the script that created a zone. All zones are removed when the
/// player's session ends.
class ZoneService {
 public:
  /// The limits on the number of zones, and on their total number of polygon vertices (S1).
  static constexpr std::size_t zones_max = 256;
  static constexpr std::size_t vertices_max = 4096;
  /// The poll period is `near_period` while the player is within `near_distance` world units of a zone's
  /// bounds, measured horizontally, and `far_period` otherwise (S4).
  static constexpr Duration near_period = std::chrono::milliseconds(100);
  static constexpr Duration far_period = std::chrono::milliseconds(500);
  static constexpr double near_distance = 50;

  /// Creates a service for `local_player`, who may join later. `kernel` must outlive this object.
  ZoneService(Kernel& kernel, PlayerId local_player, ZoneServiceOptions options = {});
  ZoneService(const ZoneService&) = delete;
  ZoneService& operator=(const ZoneService&) = delete;
  /// Removes all zones without publishing events.
  ~ZoneService();

  /// Adds `zone` for `owner` and returns its handle. It is first tested at the next poll. If it replaces a
  /// zone that the player is inside, that zone's exit is published (S11).
  /// Errors: `player_not_found`, `invalid_id`, those of `Zone::prepare`, `zone_limit`, `vertex_budget`.
  [[nodiscard]] Result<ZoneHandle> create(std::string_view owner, const WatchedZone& zone);
  /// Sets `WatchedZone::crossings` on the existing zone `handle` of `owner`.
  /// Errors: `player_not_found`, `zone_not_found`, `not_owner`.
  Result<> watch_crossings(std::string_view owner, ZoneHandle handle);
  /// Removes the zone `handle` of `owner`, then publishes its exit if the player was inside (S11).
  /// Errors: `player_not_found`, `zone_not_found`, `not_owner`.
  Result<> remove(std::string_view owner, ZoneHandle handle);
  /// Removes every zone of `owner` without publishing exits (S9).
  /// Errors: `player_not_found`.
  Result<> stop_owner(std::string_view owner);

  /// Returns whether the player was inside the zone `handle` of `owner` at the last poll (S8).
  /// Errors: `player_not_found`, `zone_not_found`, `not_owner`.
  Answer contains(std::string_view owner, ZoneHandle handle) const;
  /// Tests every zone and publishes the exits, then the crossings, then the enters (S12). The timer calls it
  /// unless `ZoneServiceOptions::skip_loop` is set. Does nothing during another poll, or while the player has
  /// no `Player::living_position` (S5).
  /// Errors: `player_not_found`.
  Result<> poll();

 private:
  std::shared_ptr<detail::ZoneServiceState> state_;
};

}  // namespace ringfence
