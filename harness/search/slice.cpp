#include "search/slice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ringfence/kernel/clock.hpp"
#include "search/spawn_dependencies.hpp"
#include "transcript/op_traits.hpp"
#include "world/op_duration.hpp"

namespace ringfence::search {
namespace {

using transcript::Family;

/// Names state that several ops can refer to: "player 7", "entity 5", "hazard ring", "id 1", "zone shop".
using ResourceKey = std::string;

ResourceKey make_key(std::string_view kind, const auto& name) { return fmt::format("{} {}", kind, name); }

/// Returns the resource that `op` modifies, or nothing unless there is exactly one.
std::optional<ResourceKey> get_modified_resource(const Op& op) {
  if (const std::optional<std::int64_t> player = get_player(op)) return make_key("player", *player);
  return std::visit(
      []<class T>(const T& body) -> std::optional<ResourceKey> {
        if constexpr (std::is_same_v<T, op::HazardDefine>)
          return make_key("id", body.id.integer().value_or(-1));
        if constexpr (std::is_same_v<T, op::HazardSwept>) return make_key("id", body.id);
        if constexpr (std::is_same_v<T, op::HazardStop>) return make_key("hazard", body.hazard);
        if constexpr (std::is_same_v<T, op::ZonePrepare>) return make_key("zone", body.as);
        if constexpr (requires { body.entity; }) return make_key("entity", body.entity);
        return std::nullopt;
      },
      op.body);
}

void add_dependencies(Op op, std::set<ResourceKey>& keys) {
  const FieldPointers fields = collect_field_pointers(op);
  for (const transcript::PlayerRef* player : fields.players) keys.insert(make_key("player", player->id));
  for (const transcript::Anchor* anchor : fields.anchors) {
    if (const auto* entity = std::get_if<transcript::EntityRef>(anchor))
      keys.insert(make_key("entity", entity->id));
  }
  for (const Json* value : fields.values) {
    if (const auto* label = value->get<std::string>()) keys.insert(make_key("zone", *label));
    for (const char* kind : {"entity", "player"}) {
      if (const Json* id = value->find(kind)) keys.insert(make_key(kind, id->integer().value_or(0)));
    }
  }
  if (const auto* spawn = op.get<op::HazardSpawn>())
    keys.insert({make_key("id", spawn->id), make_key("hazard", spawn->as.value_or(""))});
  if (const auto* link = op.get<op::EffectLink>()) keys.insert(make_key("id", link->id));
  if (const auto* visual = op.get<op::ClientDefine>()) keys.insert(make_key("id", visual->id));
  if (const Ops* nested = op.nested()) {
    for (const Op& inner : *nested) add_dependencies(inner, keys);
  }
}

/// Returns whether `op` can cause an event of `family` in a scenario without handlers.
bool can_cause_event(const Op& op, Family family) {
  if (family == Family::result || family == Family::warning) return true;
  if (is_query(op)) return false;
  const std::string_view name = op.name();
  if (name.starts_with("zone.")) return family == Family::zone;
  if (name.starts_with("effect.")) return family == Family::effect;
  if (name.starts_with("client.") || name.starts_with("link.")) return family >= Family::link;
  return !name.starts_with("hazard.") || family != Family::zone;
}

/// Returns the index after the op during which the deadline of the `expect` passes.
std::size_t find_window_end(const Ops& ops, std::size_t expect_index) {
  const op::Expect& expect = *ops[expect_index].get<op::Expect>();
  Duration remaining = expect.within ? from_seconds(*expect.within) : never;
  std::size_t end = expect_index;
  while (end < ops.size() && remaining >= Duration::zero()) remaining -= world::get_duration(ops[end++]);
  return end;
}

/// Returns the serial that `match` names, if the ops that its hazard depends on can be determined. A client's
/// event depends on every spawn: each packet advances the link's generator and keeps the render loop running.
std::optional<std::int64_t> get_sliceable_serial(const Ops& ops, const transcript::Event& match) {
  if (match.family() != Family::hazard || std::ranges::any_of(ops, &Op::is<op::HazardRestart>))
    return std::nullopt;
  return std::visit(
      [](const auto& body) -> std::optional<std::int64_t> {
        if constexpr (requires { body.serial; }) return body.serial;
        return std::nullopt;
      },
      match.body);
}

/// Returns the ops for which `is_retained` is true, with consecutive advances merged.
Ops select_ops(const Ops& ops, const std::vector<bool>& is_retained) {
  const auto can_merge = [](const Op& op) { return op.is<op::Advance>() && !op.get<op::Advance>()->stall; };
  Ops result;
  for (std::size_t index = 0; index < is_retained.size(); ++index) {
    if (!is_retained[index]) continue;
    const bool is_advance_pair = !result.empty() && can_merge(result.back()) && can_merge(ops[index]);
    const Duration sum =
        is_advance_pair ? world::get_duration(result.back()) + world::get_duration(ops[index]) : never;
    if (sum < std::chrono::hours(1)) {
      result.back().body = op::Advance{to_seconds(sum)};
    } else {
      result.push_back(ops[index]);
    }
  }
  return result;
}

/// Sets `config.firstSerial` so that spawn number `spawn_count` of `ops` gets `serial`.
void set_first_serial(Ops& ops, std::int64_t spawn_count, std::int64_t serial) {
  constexpr std::int64_t serial_count = 65535;
  const std::int64_t first_serial = (serial + serial_count - spawn_count % serial_count) % serial_count + 1;
  if (first_serial == 1) return;
  if (!ops.front().is<op::Config>()) ops.insert(ops.begin(), {op::Config{}});
  std::get<op::Config>(ops.front().body).first_serial = first_serial;
}

}  // namespace

Ops slice_for_expect(const Ops& ops, std::size_t expect_index) {
  const transcript::Event& match = ops[expect_index].get<op::Expect>()->match;
  const std::size_t end = find_window_end(ops, expect_index);
  // With handlers or repeats, any op can depend on any other.
  const bool has_nested_ops = std::ranges::any_of(ops, [](const Op& op) { return op.nested() != nullptr; });
  const auto serial = has_nested_ops ? std::nullopt : get_sliceable_serial(ops, match);
  const auto spawns = serial ? find_spawn_dependencies(ops, end, *serial) : std::nullopt;
  std::set<ResourceKey> dependencies;
  if (const auto player = get_player(match)) dependencies.insert(make_key("player", *player));

  const auto is_relevant = [&](const Op& op, std::size_t index) {
    if (op.is_assertion()) return index == expect_index;
    if (!has_nested_ops && !can_cause_event(op, match.family())) return false;
    if (spawns && op.is<op::HazardSpawn, op::HazardStop>()) return spawns->op_indices.contains(index);
    const std::optional<ResourceKey> resource = get_modified_resource(op);
    if (!resource || dependencies.contains(*resource) || match.family() == Family::result) return true;
    return get_player(op) && (has_nested_ops || !get_player(match));
  };
  std::vector<bool> is_retained(end);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::size_t index = 0; index < end; ++index) {
      if (is_retained[index] || !is_relevant(ops[index], index)) continue;
      is_retained[index] = has_changed = true;
      add_dependencies(ops[index], dependencies);
    }
  }

  Ops slice = select_ops(ops, is_retained);
  if (spawns) set_first_serial(slice, spawns->spawn_count, serial.value());
  return slice;
}

}  // namespace ringfence::search
