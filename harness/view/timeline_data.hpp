#pragma once

#include <deque>
#include <map>
#include <set>

#include "ringfence/kernel/roster.hpp"
#include "view/test_inputs.hpp"
#include "view/track.hpp"

namespace ringfence::view {

struct HazardState;

/// One hazard, or one zone on any number of clients.
struct Lane {
  enum class Kind : std::uint8_t { hazard, zone };

  Kind kind;
  std::string name;
  std::string caption;
  /// For a zone, the result of `TimelineData::intern_shape`.
  std::optional<std::size_t> shape_id{};
  std::size_t index = 0;
  /// Null for a zone, and for a hazard that the library has not spawned.
  const HazardState* hazard_state = nullptr;
  std::optional<std::int64_t> external_serial{};

  bool is_live = false;
  /// It has a step or a change of liveness inside the window.
  bool is_visible = false;
  Track liveness{};
  Track pose{};
  /// For each player who is inside, the step of the entry.
  std::map<PlayerId, StepIndex> entry_steps{};
  /// The players whose last test missed only by height.
  std::set<PlayerId> players_missed_by_height{};
  /// Rows of player index, entry step and exit step.
  DeltaEncodedTable occupancy_intervals{};
};

/// What the page displays and draws when a step is selected.
struct StepExplanation {
  std::string text{};
  std::optional<TestInput> test{};
};

struct Step {
  /// A `move` is an op with no text, an `update` is a change to a body during an op, `info` is an observation
  /// that is not an event, and `missing` is a library event that the subject or the file lacks.
  enum class Kind : std::uint8_t { start, op, move, update, sweep, event, info, missing, finding };

  Kind kind;
  Time time;
  std::size_t line = 0;
  std::optional<PlayerId> player{};
  Lane* lane = nullptr;
  std::string text{};
  StepExplanation explanation{};
};

/// The range of virtual time that a page displays.
struct Window {
  Time from{0};
  Time to = never;
  /// The window ends early if its data exceeds this size.
  std::size_t max_byte_count = std::size_t{24} << 20;
};

/// The data that page/timeline_data.mjs reads. Changes before the window only determine the state at step 0,
/// and changes after it are dropped. The `record_` functions apply from the last step on.
class TimelineData {
 public:
  explicit TimelineData(Window window);

  /// Ignores `step` if it is outside the window. `finding_index` is for a step that locates a finding.
  void add_step(const Step& step, std::optional<std::size_t> finding_index = {});
  /// Advances the clock without adding a step.
  void advance_time(Time time);
  [[nodiscard]] StepIndex get_last_step() const { return step_count_ - 1; }
  /// Returns -1 if the finding is outside the window.
  [[nodiscard]] StepIndex get_finding_step(std::size_t index) const {
    return finding_steps_.contains(index) ? finding_steps_.at(index) : -1;
  }
  [[nodiscard]] Time get_start_time() const { return window_.from; }
  [[nodiscard]] Time get_time() const { return time_; }
  [[nodiscard]] bool is_in_window(Time time) const { return time >= window_.from && !is_finished(); }
  [[nodiscard]] bool is_finished() const { return is_full_ || has_ended_; }
  [[nodiscard]] bool is_full() const { return is_full_; }

  /// A null `player` or `entity` is recorded as absent.
  void record_player(PlayerId id, const Player* player);
  void record_entity(EntityId id, const Entity* entity);
  /// Records whether this sweep tests a segment from the player's position at the previous sweep.
  void record_continuity(PlayerId id, bool is_continuous);

  Lane& add_lane(Lane lane);
  /// Returns equal ids for equal shapes. A shape is embedded only if a visible lane or an annotation uses it.
  std::size_t intern_shape(const std::shared_ptr<const ZoneOutline>& outline, double margin);
  void record_liveness(Lane& lane, bool is_live);
  /// Applies from `step`, which may precede the last step.
  void record_band(Lane& lane, StepIndex step, const Band& band);
  void record_placement(Lane& lane, const Zone& zone, const std::optional<ZoneQuery>& placement);
  void record_occupancy(Lane& lane, PlayerId player, bool is_inside);

  /// Closes the open intervals and serializes the data. Call it once, last.
  [[nodiscard]] std::string to_json();

 private:
  struct PlayerTrack {
    /// Unassigned until the window starts, since the player may leave before that.
    std::optional<std::int64_t> index{};
    std::string name{};
    std::uint64_t path_generation = 0;
    Track body{};
    Track continuity{};
  };

  struct ZoneShape {
    std::shared_ptr<const ZoneOutline> outline;
    double margin;
    /// The shape's key in `shape_ids_`.
    std::string_view json_members;
    std::optional<std::size_t> index_in_page{};
  };

  PlayerTrack& get_player_track(PlayerId id);
  /// Assigns the index on the first call for `id`.
  std::int64_t get_page_index(PlayerId id);
  /// Adds the shape to the page if it is not there yet, and returns its index there.
  std::size_t embed_shape(std::size_t shape_id);
  std::int64_t intern_annotation(const Step& step);
  void serialize_test(transcript::Json::Object& annotation, const TestInput& test);
  void set_track(Track& track, StepIndex step, std::span<const double> values);
  void mark_visible(Lane& lane);
  void count_bytes(std::size_t size) { byte_count_ += get_last_step() > 0 ? size : 0; }

  Window window_;
  Time time_;
  bool has_ended_ = false;
  bool is_full_ = false;
  std::size_t byte_count_ = 0;

  DeltaEncodedTable steps_;
  StepIndex step_count_ = 0;
  std::map<std::size_t, StepIndex> finding_steps_;
  /// Both are keyed by JSON text, so that repeated values are stored once.
  std::map<std::string, std::int64_t> annotation_indices_;
  std::map<std::string, std::size_t> shape_ids_;
  std::vector<ZoneShape> shapes_;
  std::vector<std::string> embedded_shapes_;
  std::int64_t indexed_player_count_ = 0;
  std::map<PlayerId, PlayerTrack> player_tracks_;
  std::map<EntityId, Track> entity_tracks_;
  std::deque<Lane> lanes_;
};

}  // namespace ringfence::view
