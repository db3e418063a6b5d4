#include "hazards/occupancy.hpp"

#include <numeric>
#include <utility>

#include "kernel/kernel_access.hpp"
#include "kernel/player_position.hpp"
#include "time_interval.hpp"

namespace ringfence::detail {
namespace {

/// With fewer segments or fewer hazards than this, building the strip index costs more than it saves.
constexpr std::size_t min_count_for_strip_index = 128;

}  // namespace

void PlayerSegments::update_segments(const Roster& roster, std::size_t hazard_count) {
  if (std::exchange(membership_version_, KernelAccess::get_membership_version(roster)) !=
      KernelAccess::get_membership_version(roster)) {
    players_.clear();
    for (const auto& [id, player] : roster.players()) players_.emplace_back(id, &player);
  }
  std::swap(segments_, previous_segments_);
  segments_.resize(players_.size());
  bounding_circles_.resize(segments_.size());
  std::size_t count = 0;
  auto previous = previous_segments_.begin();
  for (const auto& [id, player] : players_) {
    const std::optional<Vec3> position = get_living_position(*player);
    if (!position) continue;
    while (previous != previous_segments_.end() && previous->player < id) ++previous;
    const bool is_continuous =
        previous != previous_segments_.end() && previous->path_generation == player->path_generation;
    const Vec3 to = to_z_up(*position, up_);
    const Vec3 from = is_continuous ? previous->to : to;
    segments_[count] = {id, player->path_generation, from, to};
    bounding_circles_.set_circle(count, CircleArray::enclose_segment(to_xy(from), to_xy(to), count));
    ++count;
  }
  segments_.resize(count);
  bounding_circles_.resize(count);
  candidates_.resize(CircleArray::get_output_capacity(count));
  contacts_.resize(count);

  uses_strip_index_ = std::min(count, hazard_count) >= min_count_for_strip_index;
  if (uses_strip_index_) strip_index_.build(bounding_circles_);
}

void PlayerSegments::break_path(PlayerId player) {
  const auto segment = std::ranges::lower_bound(segments_, player, {}, &Segment::player);
  if (segment != segments_.end() && segment->player == player) segment->path_generation = 0;
}

std::optional<Vec3> PlayerSegments::find_segment_end(PlayerId player, std::uint64_t path_generation) const {
  const auto segment = std::ranges::lower_bound(segments_, player, {}, &Segment::player);
  if (segment == segments_.end() || segment->path_generation != path_generation) return std::nullopt;
  return to_z_up(segment->to, up_);
}

// Contact with a band is unpredictable, so the loops in the next two functions do not branch on it.

[[gnu::flatten]] std::span<const Occupant> PlayerSegments::test_candidates(
    const Band& band, bool is_first_sweep, std::span<const CircleArray::Id> candidates) {
  if (!is_nonempty(band)) return {};
  const Vec3 anchor = to_z_up(band.anchor, up_);
  const SquaredBand squared_band(band);
  std::size_t count = 0;
  for (const std::size_t candidate : candidates) {
    const Segment& segment = segments_[candidate];
    const Vec3 end = segment.to - anchor;
    const bool ends_inside = band_contains(end, squared_band);
    const bool crosses = !is_first_sweep && intersects_band(segment.from - anchor, end, squared_band);
    contacts_[count] = {segment.player, false, ends_inside};
    count += static_cast<std::size_t>(!all_true(!ends_inside, !crosses));
  }
  return std::span(contacts_).first(count);
}

void PlayerSegments::merge_occupants(std::span<const Occupant> contacts, Occupants& occupants) {
  if (merged_.size() < contacts.size() + occupants.size())
    merged_.resize(2 * (contacts.size() + occupants.size()));
  auto output = merged_.begin();
  auto existing = occupants.begin();
  auto contact = contacts.begin();
  while (existing != occupants.end() && contact != contacts.end()) {
    const bool has_existing = existing->player <= contact->player;
    const bool has_contact = contact->player <= existing->player;
    const bool inside = all_true(has_existing, existing->inside);
    *output = {std::min(existing->player, contact->player), inside,
               all_true(has_contact, contact->detected_inside)};
    output += static_cast<int>(!all_true(!inside, !has_contact));
    existing += static_cast<int>(has_existing);
    contact += static_cast<int>(has_contact);
  }
  for (; existing != occupants.end(); ++existing) {
    *output = {existing->player, true, false};
    output += static_cast<int>(existing->inside);
  }
  output = std::copy(contact, contacts.end(), output);
  occupants.assign(merged_.begin(), output);
}

void PlayerSegments::update_occupants(const BandMotion& motion, Occupants& occupants) {
  const std::span<const CircleArray::Id> candidates = find_candidates(motion);
  if (candidates.empty() && occupants.empty()) return;
  const Vec3 start_anchor = to_z_up(motion.from.anchor, up_);
  const Vec3 end_anchor = to_z_up(motion.to.anchor, up_);
  const SquaredBand end_band(motion.to);
  auto output = contacts_.begin();
  for (const CircleArray::Id candidate : candidates) {
    const Segment& segment = segments_[candidate];
    const std::optional<Vec3> start = find_start_position(segment, motion);
    const Vec3 a = start.value_or(segment.to) - start_anchor;
    const Vec3 b = lerp(a, segment.to - end_anchor, motion.expiry_fraction.value_or(1));
    if (motion.expiry_fraction && (!start || !is_finite(b))) continue;
    const bool ends_inside = is_nonempty(motion.to) && band_contains(b, end_band);
    if (ends_inside || (start && motion.intersects_segment(a, b)))
      *output++ = {segment.player, false, ends_inside};
  }
  merge_occupants({contacts_.begin(), output}, occupants);
}

std::span<const CircleArray::Id> PlayerSegments::find_candidates(const BandMotion& motion) {
  if (motion.start_positions != nullptr) {
    // The bounding circles cover only the motion since the previous sweep, not the positions at spawn time.
    const auto all_indices = std::span(candidates_).first(segments_.size());
    std::iota(all_indices.begin(), all_indices.end(), 0);
    return all_indices;
  }
  const Vec2 from = to_xy(to_z_up(motion.from.anchor, up_));
  const Vec2 to = to_xy(to_z_up(motion.to.anchor, up_));
  const double anchor_padding = length(to - from) / 2 * (1 + QueryAnnulus::relative_padding);
  return find_candidates(QueryAnnulus{{from.x / 2 + to.x / 2, from.y / 2 + to.y / 2},
                                      std::min(motion.to.inner, motion.from.inner) - anchor_padding,
                                      std::max(motion.to.outer, motion.from.outer) + anchor_padding});
}

std::optional<Vec3> PlayerSegments::find_start_position(const Segment& segment,
                                                        const BandMotion& motion) const {
  if (motion.anchor_jumped) return std::nullopt;
  const auto find_position = [&]<class T>(const std::vector<T>& entries, Vec3 T::* position_field) {
    const auto start = std::ranges::lower_bound(entries, segment.player, {}, &T::player);
    return start != entries.end() && start->path_generation == segment.path_generation
               ? std::optional((*start).*position_field)
               : std::nullopt;
  };
  if (motion.start_positions != nullptr)
    return find_position(*motion.start_positions, &StartPosition::position);
  // A segment of zero length belongs either to a stationary player or to a broken path. The previous segments
  // distinguish the two.
  const bool has_length = segment.from.x != segment.to.x || segment.from.y != segment.to.y;
  return has_length ? segment.from : find_position(previous_segments_, &Segment::to);
}

}  // namespace ringfence::detail
