#include "view/timeline_builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/cursor.hpp"
#include "support/errors.hpp"
#include "transcript/json_writer.hpp"
#include "transcript/op_traits.hpp"
#include "view/event_annotator.hpp"
#include "view/finding_locator.hpp"
#include "view/query_annotator.hpp"
#include "world/op_duration.hpp"
#include "world/world.hpp"

namespace ringfence::view {
namespace {

using transcript::Op;
using transcript::Record;
using Kind = Step::Kind;

/// Later moves have no text, which would be most of a long page. The page reads their positions from the
/// player's track, to a thousandth.
constexpr StepIndex max_steps_with_move_text = 20'000;
/// The maximum distance, in events, between the external order and the library's.
constexpr std::size_t max_reorder_distance = 512;

class TimelineBuilder : private transcript::EventSink {
 public:
  TimelineBuilder(const ViewInput& input, TimelineData& timeline) : input_(input), timeline_(timeline) {}

  void run() {
    const std::unique_ptr<transcript::Source> source = input_.open();
    check::Cursor cursor(*source);
    read_external_events(cursor);
    flush_events_until(never);
    while (const Record* record = timeline_.is_finished() ? nullptr : cursor.read_op()) {
      op_end_time_ = tracker_.get_time() + world::get_duration(*record->op());
      read_external_events(cursor);
      execute_op(*record->op(), record->line);
    }
  }

 private:
  /// An external event that the library's run has not reached. `step` is set when the library emits it too.
  struct PendingEvent {
    transcript::Event event;
    std::size_t line;
    /// The event's `t`. At large times this is less precise than a nanosecond.
    double seconds;
    std::optional<Step> step{};
  };

  [[nodiscard]] bool uses_library_events() const {
    return input_.event_origin == check::EventOrigin::library;
  }

  void read_external_events(check::Cursor& cursor) {
    for (; cursor.peek_event() != nullptr; cursor.skip_event()) {
      const Record* record = cursor.peek_event();
      const transcript::Event& event = *record->event();
      if (!uses_library_events())
        pending_events_.push_back({event, record->line, event.t.value_or(to_seconds(op_end_time_))});
    }
  }

  void execute_op(const Op& op, std::size_t line) try {
    query_explanation_ = query_annotator_.annotate_op(op);
    const bool omits_text =
        op.is<transcript::op::Move>() && timeline_.get_last_step() > max_steps_with_move_text;
    if (timeline_.is_in_window(tracker_.get_time())) {
      timeline_.add_step({omits_text ? Kind::move : Kind::op, tracker_.get_time(), line, get_player(op),
                          nullptr, omits_text ? "" : format_summary(op), query_explanation_});
    }
    tracker_.begin_op(line, op.nested() == nullptr && op_end_time_ == tracker_.get_time());
    world_.apply(op);
    tracker_.end_op();
    flush_events_until(never);
    finding_locator_.end_op();
    timeline_.advance_time(tracker_.get_time());
  } catch (const support::InvalidRecordError& error) {
    throw support::FatalError(fmt::format("{}:{}: {}", input_.name, line, error.what()));
  }

  /// Receives the library's events.
  void event(const transcript::Event& library_event) override {
    const Time now = tracker_.get_time();
    flush_events_until(now);
    Step step = event_annotator_.annotate_library_event(library_event);
    if (library_event.family() == transcript::Family::result) step.explanation = query_explanation_;
    if (uses_library_events()) {
      add_event_step(library_event, std::move(step));
    } else if (PendingEvent* pending = find_counterpart(library_event)) {
      event_annotator_.map_serial(pending->event, step.lane);
      if (pending->seconds != to_seconds(now) && !step.explanation.text.empty())
        step.explanation.text.insert(0,
                                     fmt::format("The library emits this event at {} s. ", to_seconds(now)));
      pending->step = std::move(step);
      flush_events_until(now);
    } else {
      add_missing_event(library_event, step);
    }
  }

  PendingEvent* find_counterpart(const transcript::Event& library_event) {
    for (std::size_t index = 0; index < std::min(pending_events_.size(), max_reorder_distance); ++index) {
      if (!pending_events_[index].step &&
          event_annotator_.is_same_event(pending_events_[index].event, library_event))
        return &pending_events_[index];
    }
    return nullptr;
  }

  /// Adds the steps of the external events before `time`, and of the matched ones at `time`.
  void flush_events_until(Time time) {
    for (; !pending_events_.empty(); pending_events_.pop_front()) {
      PendingEvent& pending = pending_events_.front();
      const double limit = to_seconds(time);
      if (time != never && (pending.step ? pending.seconds > limit : pending.seconds >= limit)) return;
      Step step =
          pending.step ? std::move(*pending.step) : event_annotator_.annotate_external_event(pending.event);
      step.time = pending.seconds == to_seconds(tracker_.get_time()) ? tracker_.get_time()
                                                                     : from_seconds(pending.seconds);
      step.line = pending.line != 0 ? pending.line : tracker_.get_line();
      add_event_step(pending.event, std::move(step));
    }
  }

  void add_event_step(const transcript::Event& event, Step step) {
    step.text = format_summary(event);
    timeline_.add_step(step);
    update_lane(event, step);
    finding_locator_.on_event(event, step);
  }

  void update_lane(const transcript::Event& event, const Step& step) {
    if (step.lane == nullptr) return;
    if (const EventFields fields(event); fields.transition != EventFields::Transition::none) {
      timeline_.record_occupancy(*step.lane, *step.player,
                                 fields.transition == EventFields::Transition::entry);
    } else {
      timeline_.record_liveness(*step.lane, event.get<transcript::event::HazardSpawned>() != nullptr);
    }
  }

  /// Handles a library event with no external counterpart. It gets a step only in an op that has a finding.
  void add_missing_event(const transcript::Event& library_event, Step step) {
    const bool is_family_reported = input_.families.contains(library_event.family());
    const bool is_lifecycle_event = library_event.family() == transcript::Family::hazard && !step.player;
    if (is_lifecycle_event &&
        (!is_family_reported || library_event.get<transcript::event::HazardSpawned>() != nullptr))
      update_lane(library_event, step);
    if (!finding_locator_.has_finding_in_current_op() || (!is_family_reported && step.lane == nullptr))
      return;
    step.kind = Kind::missing;
    step.text = format_summary(event_annotator_.translate_serial(library_event));
    timeline_.add_step(step);
    finding_locator_.on_event(library_event, step);
  }

  const ViewInput& input_;
  TimelineData& timeline_;
  StepExplanation query_explanation_;
  StateTracker tracker_{timeline_, [this](Time now) { flush_events_until(now); },
                        std::bind_front(&FindingLocator::on_test, &finding_locator_)};
  EventAnnotator event_annotator_{timeline_, tracker_};
  QueryAnnotator query_annotator_{tracker_};
  FindingLocator finding_locator_{input_.result.findings, timeline_, tracker_, query_explanation_};

  Time op_end_time_{0};
  std::deque<PendingEvent> pending_events_;
  /// Declared last, since it calls back into the other members.
  world::World world_{*this, world::work_limit, &tracker_};
};

}  // namespace

TimelineData build_timeline(const ViewInput& input, Window window) {
  TimelineData timeline(window);
  TimelineBuilder(input, timeline).run();
  return timeline;
}

}  // namespace ringfence::view
