// The ops for time, handlers and the roster.

#include "world/op_executor.hpp"

namespace ringfence::world {
namespace {

/// A transcript's curve that does not throw at `age` (in seconds) does not throw at any smaller age.
bool curve_throws_at(const HazardDefinition& definition, double age) try {
  std::ignore = definition.inner.at(age) + definition.outer->at(age);
  return false;
} catch (const std::exception&) {
  return true;
}

}  // namespace

OpExecutor::OpExecutor(EventEmitter& emitter, const op::Config& config)
    : emitter_(emitter),
      skip_loop_(config.skip_loop.value_or(false)),
      kernel_([](std::string_view /*emitted by on_warning*/) {}, &emitter) {
  execute(op::HazardRestart{config.tick_rate, config.skip_loop, config.up, config.first_serial});
  effects_.emplace(kernel_);
}

void OpExecutor::dispatch_op(const auto& op) {
  if constexpr (requires(ZoneService& service) { this->execute(op, service); }) {
    if (ZoneService* service = get_or_create_service(op.player)) execute(op, *service);
  } else if constexpr (requires(SimulatedClient& client) { this->execute(op, client); }) {
    if (SimulatedClient* client = find_client(op.player)) execute(op, *client);
  } else {
    execute(op);
  }
}

void OpExecutor::execute(const transcript::Op& op) {
  std::visit([this](const auto& alternative) { this->dispatch_op(alternative); }, op.body);
}

void OpExecutor::execute_nested(const transcript::Ops& ops) {
  for (const transcript::Op& op : ops) {
    emitter_.consume_budget(1);
    if (emitter_.is_halted()) return;
    execute(op);
  }
}

bool OpExecutor::require_player(PlayerId player) {
  if (kernel_.roster().player(player) != nullptr) return true;
  emitter_.emit_error(Error::player_not_found);
  return false;
}

void OpExecutor::emit_boolean(const Answer& result) {
  if (result.refused()) {
    emitter_.emit_error(result.error());
  } else {
    emitter_.emit_result(static_cast<bool>(result));
  }
}

void OpExecutor::execute(const op::Advance& op) {
  const Duration duration = from_seconds(op.seconds);
  const std::optional<std::int64_t> max_jobs = emitter_.get_callbacks().get_job_limit();
  const bool stalls = op.stall.value_or(false);
  if (!stalls && !max_jobs) {
    advance_by_instants(duration);
    return;
  }
  // Without a stall, `advance.hold` limits only the jobs of the last instant, so jump only that nanosecond.
  const Duration jump = stalls ? duration : std::min(duration, Duration(1));
  if (jump < duration) advance_by_instants(duration - jump);
  emitter_.consume_budget(kernel_.jump(jump, max_jobs ? static_cast<std::size_t>(*max_jobs) : SIZE_MAX));
}

/// Advances the clock to one due time after another, so that the work limit can interrupt it.
void OpExecutor::advance_by_instants(Duration duration) {
  const Time end = kernel_.now() + duration;
  constexpr int instants_per_check = 1000;
  int instant_count = 0;
  do {
    if (++instant_count % instants_per_check == 0)
      emitter_.require_budget(get_min_job_count(end - duration, end));
    emitter_.consume_budget(kernel_.advance(std::min(kernel_.scheduler().next_due(), end) - kernel_.now()));
  } while (kernel_.now() < end && !emitter_.is_halted());
}

/// Returns a lower bound on the remaining jobs of the advance from `start` to `end`, so that an advance that
/// must exceed the work limit fails early. The bound is 0 if a handler is pending: it could cancel any job.
std::uint64_t OpExecutor::get_min_job_count(Time start, Time end) const {
  if (!handlers_.empty() || emitter_.get_callbacks().is_pending()) return 0;
  const auto poll_count =
      static_cast<std::uint64_t>((end - kernel_.now()) / ZoneService::far_period) * polled_players_.size();
  // The hazards' anchors are known to exist only after a sweep during this advance.
  if (kernel_.now() - start <= sweep_period_) return poll_count;

  Time last_sweep_time = kernel_.now();
  for (const Hazard& hazard : hazards_->live()) {
    const Time expiry = std::min(end, hazard.runs_out());
    if (expiry > last_sweep_time &&
        !curve_throws_at(*hazards_->definition(hazard.id()), to_seconds(expiry - hazard.spawned())))
      last_sweep_time = expiry;
  }
  return poll_count + static_cast<std::uint64_t>((last_sweep_time - kernel_.now()) / sweep_period_);
}

void OpExecutor::execute(const op::Repeat& op) {
  for (std::int64_t iteration = 0; iteration < op.times && !emitter_.is_halted(); ++iteration)
    execute_nested(op.body);
}

void OpExecutor::execute(const op::On& op) {
  if (op.times == 0) return;
  const auto handler = handlers_.insert(handlers_.end(), {op.body, op.times.value_or(1), {}});
  handler->subscription =
      kernel_.bus().subscribe(transcript::get_name(op.event), [this, handler](const Event& event) {
        run_handler(*handler, event);
        if (--handler->remaining_count == 0) handlers_.erase(handler);
      });
}

void OpExecutor::run_handler(const Handler& handler, const Event& event) {
  std::visit(
      [this](const auto& alternative) {
        if constexpr (requires { alternative.player; }) event_player_ = alternative.player;
        if constexpr (requires { alternative.hazard; }) event_hazard_ = alternative.hazard;
      },
      event);
  execute_nested(handler.body);
}

void OpExecutor::execute(const op::When& op) {
  emitter_.get_callbacks().add(op);
  // Subscribe again, so that recorded handlers run after every `on` handler.
  when_subscriptions_.at(static_cast<std::size_t>(op.event)) = kernel_.bus().subscribe(
      transcript::get_name(op.event), [this](const Event& event) { run_recorded_handlers(event); });
}

void OpExecutor::run_recorded_handlers(const Event& event) {
  for (const op::When* when : emitter_.get_callbacks().trigger_handlers(get_dispatch_key(event))) {
    // The handler may use the hazard's label before `Hazards::spawn` has returned.
    if (const auto* spawned = std::get_if<HazardSpawned>(&event); spawned != nullptr && when->hazard)
      hazards_by_label_.insert_or_assign(*when->hazard, spawned->hazard);
    execute_nested(when->body);
  }
}

void OpExecutor::execute(const op::Join& op) {
  Arrival arrival{.name = op.name.value_or(""), .bucket = op.bucket.value_or(0)};
  if (op.position) arrival.position = to_vec3(*op.position);
  check_result(kernel_.roster().join(resolve_player(op.player), std::move(arrival)));
}

void OpExecutor::execute(const op::Move& op) {
  check_result(
      kernel_.roster().move(resolve_player(op.player), to_vec3(op.position), {.yaw_degrees = op.yaw}));
}

void OpExecutor::execute(const op::Leave& op) {
  const PlayerId player = resolve_player(op.player);
  remove_service(player);
  clients_.erase(player);
  check_result(kernel_.roster().leave(player));
}

void OpExecutor::execute(const op::EntityPlace& op) {
  // The two `EntityKind` enums have the same order.
  const auto kind = static_cast<EntityKind>(op.entity_kind.value_or(op::EntityKind::part));
  kernel_.roster().place_entity(op.entity, to_vec3(op.position), op.yaw, kind);
}

}  // namespace ringfence::world
