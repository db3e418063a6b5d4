#include "model/hazard_client.hpp"

#include <algorithm>

namespace ringfence::model {
namespace {

constexpr int initial_pool_size = 2;
constexpr double default_lifetime = 10;

bool should_throw(op::Hook hook, const op::ClientDefine& options, double seed) {
  return hook == op::Hook::throws && (!options.throw_seed || *options.throw_seed == seed);
}

}  // namespace

HazardClient::HazardClient(Kernel& kernel, PlayerId player, double frame_rate)
    : kernel_(kernel), writer_(kernel.writer), player_(player), frame_period_(rate_to_period(frame_rate)) {}

void HazardClient::define(const VisualType& type) {
  Pool& pool = pools_.emplace(type.options.id, Pool{&type}).first->second;
  for (int count = 0; count < initial_pool_size; ++count) create_visual(pool);
}

void HazardClient::receive(const wire::Packet& packet) {
  const std::uint16_t serial = wire::decode_serial(packet.payload);
  if (packet.name == event::PacketName::spawn) {
    add_entry(wire::decode_spawn(packet.payload), packet.anchor);
  } else if (entry_by_serial_.contains(serial)) {
    retire_entry(serial, Rule::C8);
  } else {
    writer_.count_suppression<event::HookRetire, event::VisualReleased>(Rule::C11);
  }
  update_frame_timer();
}

void HazardClient::set_streamed_in(const Body& body, bool present) {
  if (present) {
    streamed_out_.erase(body.instance);
  } else {
    streamed_out_.insert(body.instance);
  }
}

void HazardClient::step() {
  release_retired_visuals();
  retire_expired_entries();
  move_anchored(op::VisualKind::part);
  move_anchored(op::VisualKind::model);
  // Increment the iterator first, because rendering may erase the entry.
  for (auto next = entries_.begin(); next != entries_.end();) render_entry(*next++);
  update_frame_timer();
}

void HazardClient::destroy() {
  writer_.count_rule(Rule::C10);
  kernel_.scheduler.cancel(frame_timer_);
  if (awake_) writer_.predict_event(event::ClientAsleep{player_}, Rule::C10);
  for (const ActiveVisual& entry : entries_) release_visual(*entry.pool, entry.visual, Rule::C10);
  for (const RetiredVisual& retired : retired_visuals_)
    release_visual(*retired.pool, retired.visual, Rule::C10);
  for (const auto& [id, pool] : pools_) {
    for (const Visual visual : pool.created)
      writer_.predict_event(event::VisualDestroyed{player_, visual}, Rule::C10);
  }
}

void HazardClient::create_visual(Pool& pool) {
  const Visual visual = ++visual_count_;
  pool.created.push_back(visual);
  pool.idle.push_back(visual);
  writer_.predict_event(event::VisualCreated{player_, visual, pool.type->options.id}, Rule::C1);
}

void HazardClient::release_visual(Pool& pool, Visual visual, Rule rule) {
  writer_.count_rule(Rule::C1);
  pool.idle.push_back(visual);
  writer_.predict_event(event::VisualReleased{player_, visual}, rule);
}

void HazardClient::add_entry(const wire::Spawn& spawn, const std::optional<BodyRef>& anchor) {
  const auto found = pools_.find(spawn.id);
  if (found == pools_.end()) {
    writer_.count_suppression<event::VisualAcquired>(Rule::C11);
    return;
  }
  if (entry_by_serial_.contains(spawn.serial)) {
    writer_.count_rule(Rule::C5);
    retire_entry(spawn.serial, Rule::C5);
  }

  Pool& pool = found->second;
  if (pool.idle.empty()) create_visual(pool);
  const ActiveVisual& entry =
      entries_.emplace_back(ActiveVisual{spawn, anchor, kernel_.now, &pool, pool.idle.back()});
  pool.idle.pop_back();
  entry_by_serial_[spawn.serial] = std::prev(entries_.end());
  writer_.predict_event(
      event::VisualAcquired{player_, entry.visual, spawn.serial, get_position(entry), spawn.duration},
      Rule::C1);

  writer_.count_rule(Rule::C7);
  const op::Hook hook = pool.type->options.on_acquire.value_or(op::Hook::none);
  if (hook == op::Hook::none) {
    writer_.predict_event(event::VisualCleared{player_, entry.visual}, Rule::C7);
  } else {
    writer_.predict_event(event::HookAcquire{player_, entry.visual, spawn.seed}, Rule::C7);
  }
  if (should_throw(hook, pool.type->options, spawn.seed)) on_entry_error(entry);
}

void HazardClient::retire_entry(std::uint16_t serial, Rule rule) {
  const auto iterator = entry_by_serial_.extract(serial).mapped();
  const ActiveVisual entry = std::move(*iterator);
  entries_.erase(iterator);

  const op::ClientDefine& options = entry.pool->type->options;
  const double linger = options.linger.value_or(0);
  const op::Hook hook = options.on_retire.value_or(op::Hook::ok);
  writer_.count_rule(Rule::C8);
  if (linger > 0) writer_.predict_event(event::VisualQuieted{player_, entry.visual}, rule);
  if (hook != op::Hook::none)
    writer_.predict_event(event::HookRetire{player_, entry.visual, entry.spawn.seed}, rule);
  if (should_throw(hook, options, entry.spawn.seed)) warn_once(entry.pool->warned_on_retire, Rule::C8);
  if (linger > 0) {
    writer_.suppress_events<event::VisualReleased>(Rule::C8);
    retired_visuals_.push_back({entry.pool, entry.visual, add_saturating(kernel_.now, to_nanos(linger))});
  } else {
    release_visual(*entry.pool, entry.visual, rule);
  }
}

void HazardClient::on_entry_error(const ActiveVisual& entry) {
  writer_.count_rule(Rule::C9);
  warn_once(entry.pool->warned_on_acquire_or_render, Rule::C9);
  retire_entry(entry.spawn.serial, Rule::C9);
}

void HazardClient::warn_once(bool& warned, Rule rule) {
  if (std::exchange(warned, true)) {
    writer_.suppress_events<event::Warning>(rule);
  } else {
    writer_.predict_warning(rule);
  }
}

void HazardClient::release_retired_visuals() {
  const auto is_due = [&](const RetiredVisual& retired) { return kernel_.now >= retired.release_time; };
  for (const RetiredVisual& retired : retired_visuals_) {
    if (is_due(retired)) release_visual(*retired.pool, retired.visual, Rule::C8);
  }
  std::erase_if(retired_visuals_, is_due);
}

void HazardClient::retire_expired_entries() {
  for (auto next = entries_.begin(); next != entries_.end();) {
    const ActiveVisual& entry = *next++;
    if (get_age(entry) >=
        entry.spawn.duration + entry.pool->type->options.lifetime.value_or(default_lifetime)) {
      writer_.count_rule(Rule::C6);
      retire_entry(entry.spawn.serial, Rule::C6);
    }
  }
}

void HazardClient::move_anchored(op::VisualKind kind) {
  const auto should_move = [&](const ActiveVisual& entry) {
    return entry.anchor && entry.pool->type->options.visual_kind.value_or(op::VisualKind::part) == kind;
  };
  const std::int64_t batch_size =
      kind == op::VisualKind::part ? std::ranges::count_if(entries_, should_move) : 0;
  for (const ActiveVisual& entry : entries_) {
    if (!should_move(entry)) continue;
    writer_.count_rule(Rule::C4);
    writer_.predict_event(event::VisualMoved{player_, entry.visual, get_position(entry), batch_size},
                          Rule::C4);
  }
}

void HazardClient::render_entry(const ActiveVisual& entry) {
  const auto& [options, radii] = *entry.pool->type;
  const double age = get_age(entry);
  const auto inner = radii->inner.evaluate(age);
  const auto outer = radii->outer.evaluate(age);
  if (!inner || !outer) {
    writer_.count_rule(Rule::C11);
    on_entry_error(entry);
    return;
  }

  const op::Hook hook = options.on_render.value_or(op::Hook::ok);
  if (hook == op::Hook::none) return;
  const bool is_animated = !radii->inner.is_constant() || !radii->outer.is_constant();
  if (is_animated) writer_.count_rule(Rule::C2);
  writer_.predict_event(
      event::HookRender{player_, entry.visual, entry.spawn.seed, age, inner, outer, entry.spawn.duration},
      is_animated ? Rule::C2 : Rule::C7);
  if (should_throw(hook, options, entry.spawn.seed)) on_entry_error(entry);
}

void HazardClient::update_frame_timer() {
  const bool is_active = !entries_.empty() || !retired_visuals_.empty();
  if (std::exchange(awake_, is_active) == is_active) return;
  writer_.count_rule(Rule::C3);
  if (!is_active) {
    writer_.predict_event(event::ClientAsleep{player_}, Rule::C3);
    kernel_.scheduler.cancel(frame_timer_);
    return;
  }
  writer_.predict_event(event::ClientAwake{player_}, Rule::C3);
  if (kernel_.skip_loop) return;
  frame_timer_ = kernel_.scheduler.schedule(frame_period_, Priority::low, [this] {
    step();
    return frame_period_;
  });
}

Point HazardClient::get_position(const ActiveVisual& entry) const {
  const auto body = entry.anchor ? entry.anchor->lock() : nullptr;
  if (!body || streamed_out_.contains(body->instance)) return entry.spawn.origin;
  return resolve_body_position(body).value_or(entry.spawn.origin);
}

double HazardClient::get_age(const ActiveVisual& entry) const {
  return to_seconds(kernel_.now - entry.arrival_time);
}

}  // namespace ringfence::model
