#include "view/event_annotator.hpp"

#include "support/text.hpp"
#include "view/explanations.hpp"

namespace ringfence::view {
namespace {

using Transition = EventFields::Transition;
namespace event = transcript::event;

constexpr const char* unmatched_text = "The library has not emitted this event by this time.";

StepExplanation explain_hazard_event(const transcript::Event& event, const HazardState& state,
                                     const StateTracker& tracker) {
  if (event.get<event::HazardSpawned>() != nullptr) return {explain_spawn(state.hazard)};
  if (const auto* retired = event.get<event::HazardRetired>())
    return {explain_retirement(state.hazard, *retired->reason, tracker.get_time())};
  const EventFields fields(event);
  if (fields.transition == Transition::exit) {
    if (tracker.find_player(*fields.player) == nullptr) return {"The player's session ended (H17)."};
    if (!state.hazard.live()) return {"The hazard retired with the player inside (H18)."};
  }
  const HazardTestInput test = state.make_test(*fields.player, tracker.get_sweep_sample(*fields.player));
  StepExplanation explanation = explain_test(test);
  explanation.text +=
      explain_swept_span(test, state.hazard, fields.transition == Transition::entry, tracker.get_time());
  return explanation;
}

StepExplanation explain_mismatch(const transcript::Event& event, const HazardState& state,
                                 const StateTracker& tracker) {
  const std::optional<PlayerId> player = EventFields(event).player;
  if (!state.hazard.live()) return {std::string(unmatched_text) + " In the library, the hazard has retired."};
  if (!state.band || !player) return {unmatched_text};
  PositionSample sample = tracker.get_sweep_sample(*player);
  // External sweeps need not coincide with the library's.
  if (event.t && *event.t != to_seconds(tracker.get_sweep_time()))
    sample = sample.sample_next(tracker.find_player(*player));
  return explain_test(state.make_test(*player, sample), std::string(unmatched_text) + " ");
}

const ZoneState* find_event_zone(const EventFields& fields, const StateTracker& tracker) {
  return fields.zone ? tracker.find_zone(*fields.player, *fields.zone, *fields.handle) : nullptr;
}

}  // namespace

Step EventAnnotator::annotate_library_event(const transcript::Event& event) const {
  const EventFields fields(event);
  Step step = tracker_.make_step(Step::Kind::event, fields.player);
  const bool is_visible = timeline_.is_in_window(tracker_.get_time());
  if (fields.is_hazard_event) {
    const HazardState& state = *tracker_.find_hazard(*fields.serial);
    step.lane = state.lane;
    if (is_visible) step.explanation = explain_hazard_event(event, state, tracker_);
  } else if (const ZoneState* zone_state = find_event_zone(fields, tracker_)) {
    step.lane = zone_state->lane;
    const bool is_exit = fields.transition == Transition::exit;
    if (zone_state->is_removed && is_exit && zone_state->is_inside) {
      step.explanation.text = "The zone was removed or replaced while the player was inside (S11).";
    } else if (is_visible && zone_state->test.outline) {
      step.explanation = explain_test(zone_state->test);
    }
  }
  return step;
}

Step EventAnnotator::annotate_external_event(const transcript::Event& event) {
  const EventFields fields(event);
  Step step = tracker_.make_step(Step::Kind::event, fields.player);
  if (fields.is_hazard_event) {
    const bool is_new = event.get<event::HazardSpawned>() != nullptr;
    step.lane = is_new ? nullptr : find_external_lane(*fields.serial);
    if (step.lane == nullptr)
      step.lane = external_hazard_lanes_[*fields.serial] =
          add_shapeless_lane(Lane::Kind::hazard, format_hazard_name(*fields.serial));
    step.explanation.text = "No op spawns this hazard, so its shape is unknown.";
    if (const HazardState* state = step.lane->hazard_state)
      step.explanation = explain_mismatch(event, *state, tracker_);
  } else if (const ZoneState* zone_state = find_event_zone(fields, tracker_)) {
    step.lane = zone_state->lane;
    step.explanation = explain_test(
        tracker_.make_zone_test(*zone_state, *fields.player, fields.transition == Transition::exit),
        std::string(unmatched_text) + " ");
  } else if (fields.zone) {
    Lane*& lane = external_zone_lanes_[*fields.zone];
    if (lane == nullptr)
      lane = add_shapeless_lane(Lane::Kind::zone, support::truncate_utf8(*fields.zone, 200));
    step.lane = lane;
    step.explanation.text = "No op creates this zone, so its shape is unknown.";
  }
  return step;
}

Lane* EventAnnotator::add_shapeless_lane(Lane::Kind kind, std::string name) {
  Lane& lane = timeline_.add_lane({kind, std::move(name), "shape unknown"});
  timeline_.record_liveness(lane, true);
  return &lane;
}

bool EventAnnotator::is_same_event(const transcript::Event& external_event,
                                   const transcript::Event& library_event) const {
  if (external_event.body.index() != library_event.body.index()) return false;
  if (const auto* spawned = external_event.get<event::HazardSpawned>())
    return spawned->id == library_event.get<event::HazardSpawned>()->id;
  const EventFields external_fields(external_event);
  const EventFields library_fields(library_event);
  return external_fields.player == library_fields.player && external_fields.zone == library_fields.zone &&
         (!library_fields.is_hazard_event ||
          find_external_lane(*external_fields.serial) == tracker_.find_hazard(*library_fields.serial)->lane);
}

void EventAnnotator::map_serial(const transcript::Event& external_event, Lane* lane) {
  const auto* spawned = external_event.get<event::HazardSpawned>();
  if (spawned == nullptr) return;
  external_hazard_lanes_[*spawned->serial] = lane;
  lane->external_serial = spawned->serial;
  lane->name = format_hazard_name(*spawned->serial);
}

transcript::Event EventAnnotator::translate_serial(transcript::Event library_event) const {
  const EventFields fields(library_event);
  if (!fields.is_hazard_event) return library_event;
  const std::optional<std::int64_t> serial = tracker_.find_hazard(*fields.serial)->lane->external_serial;
  const auto replace_serial = [&](auto& body) {
    if constexpr (requires { body.serial; }) body.serial = serial;
  };
  if (serial) std::visit(replace_serial, library_event.body);
  return library_event;
}

Lane* EventAnnotator::find_external_lane(std::int64_t serial) const {
  if (const auto found = external_hazard_lanes_.find(serial); found != external_hazard_lanes_.end())
    return found->second;
  const HazardState* state = tracker_.find_hazard(serial);
  return state != nullptr ? state->lane : nullptr;
}

}  // namespace ringfence::view
