// Tracks the call context and records the library's output. call_recorder_calls.cpp records the calls.

#include "recorder/call_recorder.hpp"

#include "world/event_conversions.hpp"

namespace ringfence::recorder {

namespace event = transcript::event;

void CallRecorder::on_kernel(Kernel& kernel) {
  if (std::exchange(kernel_, &kernel) != nullptr)
    throw UnsupportedCallError("the recorder's observer was passed to a second kernel");
}

/// Adds the ops that must precede a call made during another call.
void CallRecorder::prepare_nested_call() {
  if (is_in_callback())
    throw UnsupportedCallError("a curve, HazardOptions::send or the warning handler called the library");
  add_pending_crossings();
  if (advance_ && !when_) advance_->split_at_now();
}

void CallRecorder::add_pending_crossings() {
  if (pending_crossings_) add_op(*std::exchange(pending_crossings_, std::nullopt));
}

void CallRecorder::on_timer() {
  if (overlap_count_ > 0) SystemSlot::throw_overlap_error();
  advance_->on_job_begin();
}

void CallRecorder::on_curves_end(const Hazard& hazard, const Radii* radii) {
  contexts_.pop_back();
  if (!has_curve_[static_cast<std::size_t>(hazard.id())]) return;
  std::string label = converter_.get_label(hazard.serial());
  if (radii != nullptr) {
    buffer_.add_callback({op::HazardRadii{std::move(label), radii->inner, radii->outer}});
    return;
  }
  // The last exception was the curve's. Replay throws it again, so its warning needs no `warn` op.
  buffer_.add_callback({op::HazardRadii{.hazard = std::move(label), .throws = exception_message_}});
  add_event(event::Warning{buffer_.remove_deferred_warning(exception_warning_index_)});
}

void CallRecorder::on_delivery_begin(const Event& event) {
  if (overlap_count_ > 0) SystemSlot::throw_overlap_error();
  contexts_.push_back(CallContext::delivery);
  if (auto body = converter_.to_event(event)) add_event(std::move(*body));
  when_ = converter_.make_when_op(event);
  if (const std::int64_t skip_count = buffer_.count_delivery(*when_); skip_count > 0)
    when_->skip = skip_count;
}

void CallRecorder::on_delivery_end() {
  contexts_.pop_back();
  if (!when_->body.empty()) buffer_.add_callback({std::move(*when_)});
  when_.reset();
}

void CallRecorder::on_packet(const Packet& packet) {
  if (packet.frame.is_spawn()) last_spawn_->as = converter_.assign_label(packet.frame.serial());
  add_event(world::to_event(packet));
  contexts_.push_back(CallContext::packet_send);
}

void CallRecorder::on_exception(std::string_view what) {
  if (contexts_.empty() || contexts_.back() != CallContext::curves) return;
  exception_message_ = to_utf8(what);
  exception_warning_index_ = buffer_.get_deferred_warning_count();
}

void CallRecorder::on_warning(std::string_view message) {
  const std::string text = to_utf8(message);
  if (is_in_callback()) {
    buffer_.defer_warning(text);
  } else {
    add_op(op::Warn{text});
    add_event(event::Warning{text});
  }
  contexts_.push_back(CallContext::warning);
}

void CallRecorder::on_zone_created(PlayerId player, ZoneHandle handle) {
  zone_services_.at(player).options.first_handle = handle + 1;
  create_results_.push_back(world::make_create_result(*last_create_.zone, handle));
  contexts_.push_back(CallContext::zone_creation);
  if (last_create_.zone->crossings)
    pending_crossings_ = converter_.to_op(call::WatchCrossings{player, last_create_.owner, handle});
}

void CallRecorder::on_return() {
  if (contexts_.back() == CallContext::zone_creation) {
    add_event(event::Result{.value = std::move(create_results_.back())});
    create_results_.pop_back();
    add_pending_crossings();
  } else if (contexts_.back() == CallContext::advance) {
    prepare_nested_call();
    advance_.reset();
  }
  contexts_.pop_back();
}

void CallRecorder::flush_completed_op() {
  if (contexts_.empty()) buffer_.end_op();
}

}  // namespace ringfence::recorder
