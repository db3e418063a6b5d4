#pragma once

#include "view/event_fields.hpp"
#include "view/state_tracker.hpp"

namespace ringfence::view {

/// Converts an event to a step: finds its lane, and explains it from the tracker's current state.
/// An external event is one from a file or a subject.
class EventAnnotator {
 public:
  EventAnnotator(TimelineData& timeline, const StateTracker& tracker)
      : timeline_(timeline), tracker_(tracker) {}

  /// Returns a step with no text. It has an explanation only inside the window.
  [[nodiscard]] Step annotate_library_event(const transcript::Event& event) const;
  /// The same, for an external event that the library has not emitted.
  [[nodiscard]] Step annotate_external_event(const transcript::Event& event);

  /// Returns whether the events are equal apart from serials, handles and times.
  [[nodiscard]] bool is_same_event(const transcript::Event& external_event,
                                   const transcript::Event& library_event) const;
  /// If `external_event` is a spawn, maps its serial to `lane`.
  void map_serial(const transcript::Event& external_event, Lane* lane);
  /// Returns `library_event` with the external serial of its hazard.
  [[nodiscard]] transcript::Event translate_serial(transcript::Event library_event) const;

 private:
  [[nodiscard]] Lane* find_external_lane(std::int64_t serial) const;
  Lane* add_shapeless_lane(Lane::Kind kind, std::string name);

  TimelineData& timeline_;
  const StateTracker& tracker_;
  std::map<std::int64_t, Lane*> external_hazard_lanes_;
  std::map<std::string, Lane*> external_zone_lanes_;
};

}  // namespace ringfence::view
