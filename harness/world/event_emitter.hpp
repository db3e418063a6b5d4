#pragma once

#include <exception>

#include "ringfence/kernel/kernel.hpp"
#include "transcript/stream.hpp"
#include "world/event_conversions.hpp"
#include "world/world_observer.hpp"

namespace ringfence::world {

/// Observes the library, emits its output as transcript events, and enforces the work limit of each op.
class EventEmitter : public Observer {
 public:
  /// `observer` may be null. `max_work` is the budget of each top-level op.
  EventEmitter(transcript::EventSink& sink, std::uint64_t max_work, WorldObserver* observer)
      : sink_(sink), max_work_(max_work), observer_(observer) {}

  /// Takes timestamps from `kernel`, and calls `WorldObserver::on_start`. Must precede the first event.
  void attach_kernel(const Kernel& kernel, const Hazards& hazards, Up up) {
    kernel_ = &kernel;
    forward_to_observer(&WorldObserver::on_start, kernel, hazards, up);
  }

  /// Passes an event to the sink, for one unit of work. Halts if the sink throws.
  void emit(transcript::Event::Body body);
  void emit_result(transcript::Json value) { emit(transcript::event::Result{.value = std::move(value)}); }
  void emit_error(std::string_view error) { emit(transcript::event::Result{.error = std::string(error)}); }
  void emit_error(Error error) { emit_error(token(error)); }

  void reset_budget() { budget_ = max_work_; }
  /// Subtracts `work` from the budget, or halts with `WorkLimitError` if it exceeds the budget.
  void consume_budget(std::uint64_t work);
  /// Halts if `future_work`, which is certain to follow, exceeds the budget. Consumes nothing.
  void require_budget(std::uint64_t future_work) { consume_budget(future_work > budget_ ? future_work : 0); }
  /// Discards all later events, and stores `failure` for `throw_if_failed`.
  void halt(std::exception_ptr failure = nullptr);
  [[nodiscard]] bool is_halted() const { return is_halted_; }
  /// Call this after the op, because the library would catch an exception that is thrown during it.
  void throw_if_failed() const;

  [[nodiscard]] transcript::RecordedCallbacks& get_callbacks() { return callbacks_; }
  /// Returns the `hazard.radii` op that overrides the curves under evaluation, or null if there is none.
  [[nodiscard]] const transcript::op::HazardRadii* get_recorded_radii() const { return radii_; }

  void on_asking(const Hazard& hazard) override { radii_ = callbacks_.consume_radii(hazard.serial()); }
  void on_curves(const Hazard& hazard, const Radii* radii) override {
    radii_ = nullptr;
    forward_to_observer(&Observer::on_curves, hazard, radii);
  }
  void on_delivery(const Event& event) override;
  void on_packet(const Packet& packet) override { emit(to_event(packet)); }
  void on_warning(std::string_view text) override { emit(transcript::event::Warning{std::string(text)}); }
  void on_call(const Call& call) override { forward_to_observer(&Observer::on_call, call); }
  void on_delivered() override { forward_to_observer(&Observer::on_delivered); }
  void on_sweep() override { forward_to_observer(&Observer::on_sweep); }
  void on_poll(PlayerId player) override { forward_to_observer(&Observer::on_poll, player); }
  void on_zone(PlayerId player, ZoneHandle handle, ZoneChange change) override {
    forward_to_observer(&Observer::on_zone, player, handle, change);
  }

 private:
  void forward_to_observer(auto hook, const auto&... arguments) const {
    if (observer_ != nullptr && kernel_ != nullptr && !is_halted_) (observer_->*hook)(arguments...);
  }

  transcript::EventSink& sink_;
  std::uint64_t max_work_;
  WorldObserver* observer_;
  const Kernel* kernel_ = nullptr;
  std::uint64_t budget_ = 0;
  bool is_halted_ = false;
  std::exception_ptr failure_;
  transcript::RecordedCallbacks callbacks_;
  const transcript::op::HazardRadii* radii_ = nullptr;
};

}  // namespace ringfence::world
