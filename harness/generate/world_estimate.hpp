#pragma once

#include <map>

#include "generate/ops.hpp"
#include "ringfence/hazards/hazards.hpp"
#include "ringfence/zones/service.hpp"

namespace ringfence::generate {

/// The approximate state of the world after a sequence of ops, computed without running them. It ignores
/// handlers and most errors: where it is wrong, a generated op is merely less likely to reach a boundary.
/// All times are in seconds.
struct WorldEstimate {
  struct Pose {
    Vec3 position{};
    double yaw = 0;
  };

  struct TrackedZone {
    /// The index of its `zone.create` among the observed ops.
    std::size_t op_index;
    /// Counts the player's zones from 1. It equals the zone's handle unless there was a `zone.restart`.
    std::int64_t ordinal;
    std::string owner;
    WatchedZone definition;
    bool has_crossings = false;
  };

  struct Player {
    op::Join join;
    Pose pose{};
    bool has_character = false;
    double last_move_time = 0;
    std::optional<op::ClientOpen> client{};
    /// Every zone that was created, including the removed ones, whose stale handles are useful inputs.
    std::vector<TrackedZone> zones{};
    /// Maps the handle of each zone that still exists to its index in `zones`.
    std::map<std::int64_t, std::size_t> live_zones{};
    std::int64_t last_handle = 0;
  };

  struct Spawn {
    HazardId id;
    transcript::Anchor anchor;
    double time;
    std::optional<std::string> label;
  };

  void observe(const Op& op);

  /// Returns null if the player has not joined.
  [[nodiscard]] const Player* find_player(transcript::PlayerRef player) const;
  /// Returns nothing for an unknown player or entity.
  [[nodiscard]] std::optional<Pose> find_pose(const transcript::Anchor& anchor) const;
  /// Returns the origin and rotation that `zone` has on the client of `player`. Both must exist and be valid.
  [[nodiscard]] ZoneQuery get_zone_transform(const ZoneDefinition& zone, transcript::PlayerRef player) const;
  /// Returns the band of `spawn` at `delay` seconds after the next sweep.
  [[nodiscard]] Band predict_band(const Spawn& spawn, double delay = 0) const;

  std::size_t op_count = 0;
  double now = 0;
  double sweep_period = 0.125;
  double sweep_timer_start = 0;
  bool skip_loop = false;
  Up up = Up::y;

  std::map<std::int64_t, Player> players;
  /// Each entity's first `entity.place`, updated with its last position and yaw.
  std::map<std::int64_t, op::EntityPlace> entities;
  std::map<HazardId, HazardDefinition> hazard_definitions;
  /// The last few spawns that are not known to have been stopped.
  std::vector<Spawn> spawns;
  std::int64_t last_serial = 0;
  std::vector<std::string> hazard_labels;
  std::map<std::string, ZoneDefinition> prepared_zones;
  std::vector<std::string> effects;
  std::vector<op::ClientDefine> visual_definitions;
};

/// Returns the player or entity that `zone` follows on the client of `player`, or a point if it is static.
[[nodiscard]] transcript::Anchor get_attachment_anchor(const ZoneDefinition& zone,
                                                       transcript::PlayerRef player);

}  // namespace ringfence::generate
