#pragma once

#include <utility>

#include "check/checker.hpp"
#include "check/invariants/client_invariants.hpp"
#include "check/invariants/effect_invariants.hpp"
#include "check/invariants/hazard_invariants.hpp"
#include "check/invariants/zone_invariants.hpp"
#include "check/subject_response.hpp"
#include "check/wire_payload.hpp"

namespace ringfence::check {

/// The rules that can be checked from a transcript alone, without the model.
inline constexpr std::array invariant_rules{Rule::K1,  Rule::H5,  Rule::H6, Rule::H8, Rule::H17, Rule::H18,
                                            Rule::H19, Rule::H20, Rule::W1, Rule::C1, Rule::C2,  Rule::C3,
                                            Rule::C6,  Rule::C10, Rule::E1, Rule::E2, Rule::E3,  Rule::S2};

/// Checks `invariant_rules`. The events must have all their fields (`require_all_fields`).
class InvariantChecker final : public Checker {
 public:
  explicit InvariantChecker(CheckContext& context) : context_(context) {}

  void begin_op(const Op& op) override {
    // Most ops are moves. A move after a move needs no setup, and no check unless it has an event.
    is_idle_ = std::exchange(follows_move_, op.is<op::Move>()) && follows_move_;
    if (!is_idle_) record_op(op);
  }

  void on_event(const Event& event) override {
    const SubjectResponse* response = context_.subject_response;
    if (response != nullptr && response->is_big_endian && event.get<event::Packet>() != nullptr) {
      Event little_endian = event;
      swap_byte_order(*std::get<event::Packet>(little_endian.body).payload);
      check_event(little_endian);
    } else {
      check_event(event);
    }
  }

  void end_op(const Op& op) override {
    if (!is_idle_) check_op_end(op);
  }

  void finish() override {
    // A log may stop anywhere, so only the events that its last op must have caused are required.
    if (context_.origin == EventOrigin::log && context_.is_complete) hazards_.check_op_events();
  }

 private:
  void record_op(const Op& op) {
    using transcript::contains_op;
    if (context_.origin == EventOrigin::log) {
      if (const auto* open = op.get<op::ClientOpen>()) opened_clients_.insert(open->player.id);
      if (const auto* define = op.get<op::EffectDefine>()) defined_effects_.insert(define->effect);
    }
    has_client_ = has_client_ || contains_op<op::ClientOpen>(op);
    if (op.nested() != nullptr) {
      // A nested restart ends hazards or effects without an event, at a time that the events do not show.
      if (contains_op<op::HazardRestart>(op) || contains_op<op::EffectRestart>(op))
        context_.stop_invariants();
    } else if (op.is<op::HazardRestart>()) {
      if (has_client_) context_.stop_invariants();
      hazards_.restart();
    }
    handlers_.begin_op(op);
    effects_.begin_op(op);
    zones_.begin_op(op);
    clients_.begin_op(op);
  }

  void check_event(const Event& event) {
    is_idle_ = follows_move_ = false;
    const double time = event.t.value_or(last_event_time_);
    context_.check_invariant(Rule::K1, time >= last_event_time_, "event times that never decrease");
    if (context_.origin == EventOrigin::log) {
      // A log has its handlers' calls as ops among the events, so pending events are due only when time
      // moves.
      if (time > last_event_time_) hazards_.check_pending_events();
      context_.emitted_families.insert(event.family());
    } else {
      context_.check_invariant(
          Rule::K1, time >= to_seconds(context_.get_op_start()) && time <= to_seconds(context_.get_op_end()),
          "an event time between the start and the end of its op");
    }
    last_event_time_ = time;

    if (context_.origin == EventOrigin::log && predates_log(event)) return;

    std::visit(
        [&](const auto& body) {
          if constexpr (requires { hazards_.on_event(body); }) hazards_.on_event(body);
          if constexpr (requires { effects_.on_event(body); }) effects_.on_event(body);
          if constexpr (requires { zones_.on_event(body); }) zones_.on_event(body);
          if constexpr (requires { clients_.on_event(body); }) clients_.on_event(body);
          if constexpr (requires { clients_.on_event(body, time); }) clients_.on_event(body, time);
        },
        event.body);
    handlers_.end_event(event);
  }

  void check_op_end(const Op& op) {
    const bool is_log = context_.origin == EventOrigin::log;
    if (is_log && context_.cursor.get_truncation() != nullptr) return;  // The op's events may be cut off.
    hazards_.end_op(op);
    if (!is_log || op.is<op::Advance>()) hazards_.check_pending_events();
    effects_.end_op(op);
    zones_.end_op(op);
    if (context_.has_event_family(transcript::Family::visual) &&
        context_.has_event_family(transcript::Family::client))
      clients_.end_op(op);
  }

  /// Returns whether `event` is about a client or an effect that existed before the log began.
  [[nodiscard]] bool predates_log(const Event& event) const {
    if (event.family() >= transcript::Family::link) return !opened_clients_.contains(*get_player(event));
    return std::visit(
        [&](const auto& body) {
          if constexpr (requires { body.effect; }) return !defined_effects_.contains(*body.effect);
          return false;
        },
        event.body);
  }

  CheckContext& context_;
  /// In seconds.
  double last_event_time_ = 0;
  bool follows_move_ = false;
  bool is_idle_ = false;
  bool has_client_ = false;
  /// Both are tracked only in a log.
  std::set<std::int64_t> opened_clients_;
  std::set<std::string> defined_effects_;
  HandlerEffectTracker handlers_{context_};
  HazardInvariants hazards_{context_, handlers_};
  EffectInvariants effects_{context_, handlers_, hazards_};
  ZoneInvariants zones_{context_, handlers_};
  ClientInvariants clients_{context_};
};

}  // namespace ringfence::check
