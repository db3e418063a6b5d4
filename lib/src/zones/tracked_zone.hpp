#pragma once

#include "ringfence/zones/service.hpp"
#include "spatial/circle_array.hpp"

namespace ringfence::detail {

/// One zone of a `ZoneService`, with the local player's state relative to it.
class TrackedZone {
 public:
  /// Four bytes wide, so that it is returned in a register without being assembled in memory.
  struct alignas(4) PollResult {
    bool inside = false;
    /// True if the zone is near enough for the short poll period (S4).
    bool is_near = false;
    /// True if the player was outside at both polls, and the segment between them touches the zone (S13).
    bool crossed = false;
  };

  TrackedZone(ZoneHandle zone_handle, std::string_view zone_owner, const WatchedZone& definition, Zone zone);

  /// Tests the player's `position`, with the hysteresis as grace if the player is inside (S3).
  [[nodiscard]] PollResult test_position(const Roster& roster, PlayerId local_player, Vec3 position) const;
  /// Like `test_position`, but also detects crossings. `skipped_poll_count` is the service's total of skipped
  /// polls.
  [[nodiscard]] PollResult test_path(const Roster& roster, PlayerId local_player, Vec3 position,
                                     std::uint64_t skipped_poll_count);
  /// Returns a circle, with the id `index`, outside which a poll would find the zone distant and unchanged.
  [[nodiscard]] CircleArray::Circle get_bounding_circle(std::size_t index) const;
  [[nodiscard]] std::size_t get_vertex_count() const { return zone_.vertex_count(); }

  ZoneHandle handle;
  std::string owner;
  Name id;
  Name enter_event;
  Name exit_event;
  /// The published state, which toggles as each event is published (S12).
  bool inside = false;
  bool detects_crossings;

 private:
  struct PreviousPoll {
    /// The player's position: relative to the followed body if the zone is attached, and otherwise absolute.
    Vec3 relative_position;
    /// The skipped poll count, the player's path generation, and the followed body's generation and path
    /// generation. Every discontinuity changes one of them.
    std::array<std::uint64_t, 4> generations;
  };

  /// Stores the current poll in `previous_poll_`. Returns the previous position, translated by the followed
  /// body's motion since, or nothing if the path is broken.
  std::optional<Vec3> update_segment_start(const Roster& roster, PlayerId local_player, Vec3 position,
                                           std::uint64_t skipped_poll_count);

  std::optional<PreviousPoll> previous_poll_;
  Zone zone_;
  double hysteresis_;
};

}  // namespace ringfence::detail
