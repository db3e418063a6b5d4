#include "world/event_emitter.hpp"

#include "world/world.hpp"

namespace ringfence::world {

void EventEmitter::emit(transcript::Event::Body body) {
  consume_budget(1);
  if (is_halted_) return;
  try {
    sink_.event({to_seconds(kernel_->now()), std::move(body)});
  } catch (...) {
    halt(std::current_exception());
  }
}

void EventEmitter::consume_budget(std::uint64_t work) {
  if (work <= budget_) {
    budget_ -= work;
  } else if (!is_halted_) {
    halt(std::make_exception_ptr(WorkLimitError(max_work_)));
  }
}

void EventEmitter::halt(std::exception_ptr failure) {
  is_halted_ = true;
  failure_ = std::move(failure);
}

void EventEmitter::throw_if_failed() const {
  if (failure_) std::rethrow_exception(failure_);
}

void EventEmitter::on_delivery(const Event& event) {
  forward_to_observer(&Observer::on_delivery, event);
  if (auto body = to_event(event)) emit(std::move(*body));
}

}  // namespace ringfence::world
