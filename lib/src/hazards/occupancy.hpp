#pragma once

#include <span>
#include <vector>

#include "hazards/band_intersection.hpp"
#include "hazards/band_motion.hpp"
#include "ringfence/hazards/band.hpp"
#include "ringfence/kernel/roster.hpp"
#include "spatial/strip_index.hpp"

namespace ringfence::detail {

/// A player who is inside one hazard, or who touched it in the current sweep.
struct Occupant {
  PlayerId player;
  /// The published state. Each event toggles it, which makes the events alternate (H19).
  bool inside;
  /// The state that the most recent sweep computed.
  bool detected_inside;
};

/// Sorted by player id. A player who leaves stays listed until the next sweep, so that no handler can
/// invalidate an iterator.
using Occupants = std::vector<Occupant>;

/// The segment that each living character travelled between the last two sweeps. One instance serves all
/// hazards. It never runs the game's code.
class PlayerSegments {
 public:
  explicit PlayerSegments(Up up) : up_(up) {}

  /// Starts a sweep: each segment runs from its previous end to the character's position in `roster`.
  /// `hazard_count` determines whether a strip index is built.
  void update_segments(const Roster& roster, std::size_t hazard_count);
  /// Makes the next segment of `player` start where it ends, so that only a point is tested (H15).
  void break_path(PlayerId player);
  /// Returns the end of the segment of `player`, in the game's axes, or nothing if there is no segment with
  /// `path_generation`.
  [[nodiscard]] std::optional<Vec3> find_segment_end(PlayerId player, std::uint64_t path_generation) const;

  /// Updates `occupants` for `band`: erases the players who have left, adds those who touch it, and sets
  /// `detected_inside`. If `is_first_sweep`, only the ends of the segments are tested (H15).
  [[gnu::always_inline]] void update_occupants(const Band& band, bool is_first_sweep, Occupants& occupants) {
    const std::span<const CircleArray::Id> candidates =
        find_candidates(QueryAnnulus{to_xy(to_z_up(band.anchor, up_)), band.inner, band.outer});
    if (!candidates.empty() || !occupants.empty())
      merge_occupants(test_candidates(band, is_first_sweep, candidates), occupants);
  }
  /// The overload for a swept hazard (H23).
  void update_occupants(const BandMotion& motion, Occupants& occupants);

 private:
  struct Segment {
    PlayerId player;
    std::uint64_t path_generation;
    Vec3 from;
    Vec3 to;
  };

  /// The broad phase. Returns indices into `segments_`, in ascending order.
  [[gnu::always_inline]] std::span<const CircleArray::Id> find_candidates(const QueryAnnulus& annulus) {
    return uses_strip_index_ ? strip_index_.find_candidates(annulus, bounding_circles_, candidates_.data())
                             : bounding_circles_.find_candidates(annulus, candidates_.data());
  }
  std::span<const CircleArray::Id> find_candidates(const BandMotion& motion);
  /// Returns the player's Z-up position at the start of `motion`, or nothing if the path of the player or of
  /// the anchor has been broken since.
  [[nodiscard]] std::optional<Vec3> find_start_position(const Segment& segment,
                                                        const BandMotion& motion) const;
  /// The narrow phase. Returns the `candidates` that touch `band`.
  std::span<const Occupant> test_candidates(const Band& band, bool is_first_sweep,
                                            std::span<const CircleArray::Id> candidates);
  /// Merges `contacts` into `occupants`. Both are sorted by player id.
  void merge_occupants(std::span<const Occupant> contacts, Occupants& occupants);

  Up up_;
  /// The roster's players, sorted by id, as of `membership_version_`.
  std::vector<std::pair<PlayerId, const Player*>> players_;
  std::uint64_t membership_version_ = 0;
  /// Sorted by player id, in Z-up coordinates.
  std::vector<Segment> segments_;
  /// One for each of `segments_`. The broad phase excludes most segments.
  CircleArray bounding_circles_;
  StripIndex strip_index_;
  bool uses_strip_index_ = false;

  std::vector<Segment> previous_segments_;

  // Scratch buffers, retained so that a sweep does not allocate.
  std::vector<CircleArray::Id> candidates_;
  Occupants contacts_;
  Occupants merged_;
};

}  // namespace ringfence::detail
