#include "ringfence/kernel/roster.hpp"

#include <limits>

#include "kernel/kernel_access.hpp"
#include "kernel/player_position.hpp"

namespace ringfence {

namespace {

constexpr Vec2 no_position{std::numeric_limits<double>::quiet_NaN(),
                           std::numeric_limits<double>::quiet_NaN()};

}  // namespace

std::optional<Vec3> Player::living_position() const { return detail::get_living_position(*this); }

Roster::Roster(const Clock& clock, Bus& bus, const detail::Diagnostics& diagnostics)
    : clock_(clock), bus_(bus), diagnostics_(diagnostics) {
  const auto break_path = [this](const Forgive& event) {
    if (Player* player = find_player(event.player)) player->path_generation = ++last_generation_;
  };
  forgive_subscription_ = bus.on<Forgive>(break_path, Bus::Listener::roster);
}

Result<> Roster::join(PlayerId id, Arrival arrival) {
  diagnostics_.notify_call_begin(call::Join{id, &arrival});
  const auto [entry, is_new] = players_.try_emplace(id);
  if (!is_new) return diagnostics_.report_error(Error::player_exists);
  Player& player = entry->second;
  player.name = std::move(arrival.name);
  player.bucket = arrival.bucket;
  player.session = ++last_generation_;
  player.slot_index = slots_.size();
  slots_.push_back({no_position, id, &player});
  add_cache_entry(id, player);
  ++membership_version_;
  if (arrival.position) create_character(player, *arrival.position);
  return {};
}

Result<> Roster::leave(PlayerId id) {
  diagnostics_.notify_call_begin(call::Leave{id});
  const Player* player = find_player(id);
  if (player == nullptr) return diagnostics_.report_error(Error::player_not_found);
  if (LookupCacheEntry& cache_entry = lookup_cache_[get_cache_index(id)]; cache_entry.player == player)
    cache_entry = {};
  slots_.back().player->slot_index = player->slot_index;
  slots_[player->slot_index] = slots_.back();
  slots_.pop_back();
  players_.erase(id);
  ++membership_version_;
  detail::KernelAccess::publish_internal(bus_, SessionEnd{id});
  return {};
}

[[gnu::flatten]] Result<> Roster::move(PlayerId id, Vec3 position, const Motion& motion) {
  diagnostics_.notify_call_begin(call::Move{id, position, &motion});
  return find_player_with_character(id).map([&](Player* player) { set_position(*player, position, motion); });
}

Result<> Roster::teleport(PlayerId id, Vec3 position) {
  diagnostics_.notify_call_begin(call::Teleport{id, position});
  return find_player_with_character(id).map([&](Player* player) {
    const std::uint64_t generation = player->character->generation;
    detail::KernelAccess::publish_internal(bus_, Forgive{id});
    // A handler may have removed or replaced the character.
    const Body* character = body(Instance::Of::player, id);
    if (character == nullptr || character->generation != generation) return;
    player->path_generation = ++last_generation_;
    set_position(*player, position, {});
  });
}

Result<> Roster::kill(PlayerId id) {
  diagnostics_.notify_call_begin(call::Kill{id});
  return find_player_with_character(id).map([](Player* player) { player->alive = false; });
}

Result<> Roster::despawn(PlayerId id) {
  diagnostics_.notify_call_begin(call::Despawn{id});
  return find_player_with_character(id).map([](Player* player) {
    player->character.reset();
    player->alive = false;
  });
}

Result<> Roster::respawn(PlayerId id, Vec3 position) {
  diagnostics_.notify_call_begin(call::Respawn{id, position});
  return find_required_player(id).map([&](Player* player) { create_character(*player, position); });
}

Result<> Roster::set_bucket(PlayerId id, std::int64_t bucket) {
  diagnostics_.notify_call_begin(call::SetBucket{id, bucket});
  return find_required_player(id).map([&](Player* player) { player->bucket = bucket; });
}

void Roster::place_entity(EntityId id, Vec3 position, std::optional<double> yaw_degrees, EntityKind kind) {
  diagnostics_.notify_call_begin(call::PlaceEntity{id, position, yaw_degrees, kind});
  const auto [entry, is_new] = entities_.try_emplace(id);
  Entity& entity = entry->second;
  if (is_new) entity = {.body = {.generation = ++last_generation_}, .kind = kind};
  entity.body.position = position;
  if (yaw_degrees) entity.body.yaw_degrees = *yaw_degrees;
}

Result<> Roster::destroy_entity(EntityId id) {
  diagnostics_.notify_call_begin(call::DestroyEntity{id});
  if (entities_.erase(id) == 0) return diagnostics_.report_error(Error::entity_not_found);
  return {};
}

const Player* Roster::player(PlayerId id) const { return find_player(id); }

const Entity* Roster::entity(EntityId id) const {
  const auto found = entities_.find(id);
  return found != entities_.end() ? &found->second : nullptr;
}

const Body* Roster::body(Instance::Of of, std::int64_t id) const {
  if (of == Instance::Of::entity) {
    const Entity* found = entity(id);
    return found != nullptr ? &found->body : nullptr;
  }
  const Player* found = player(id);
  return found != nullptr && found->character ? &*found->character : nullptr;
}

std::optional<Vec3> Roster::locate(const Instance& instance) const {
  const Body* found = body(instance.of, instance.id);
  if (found == nullptr || found->generation != instance.generation) return std::nullopt;
  return detail::filter_finite(found->position);
}

std::size_t Roster::get_cache_index(PlayerId id) const {
  // Fibonacci hashing, which distributes consecutive ids evenly.
  const std::uint64_t fraction = (static_cast<std::uint64_t>(id) * 0x9e3779b97f4a7c15U) >> 32U;
  return (fraction * lookup_cache_.size()) >> 32U;
}

void Roster::add_cache_entry(PlayerId id, Player& player) {
  if (lookup_cache_.size() < 4 * slots_.size()) {
    lookup_cache_.assign(8 * slots_.size(), {});
    for (const detail::PlayerSlot& slot : slots_)
      lookup_cache_[get_cache_index(slot.id)] = {slot.id, slot.player};
  }
  lookup_cache_[get_cache_index(id)] = {id, &player};
}

Player* Roster::find_player(PlayerId id) const {
  if (lookup_cache_.empty()) return nullptr;
  const LookupCacheEntry& cache_entry = lookup_cache_[get_cache_index(id)];
  if (cache_entry.id == id && cache_entry.player != nullptr) [[likely]]
    return cache_entry.player;
  const auto found = players_.find(id);
  return found != players_.end() ? slots_[found->second.slot_index].player : nullptr;
}

Result<Player*> Roster::find_required_player(PlayerId id) {
  Player* found = find_player(id);
  if (found == nullptr) return diagnostics_.report_error(Error::player_not_found);
  return found;
}

Result<Player*> Roster::find_player_with_character(PlayerId id) {
  Result<Player*> found = find_required_player(id);
  if (found && !(*found)->character) return diagnostics_.report_error(Error::no_character);
  return found;
}

void Roster::create_character(Player& player, Vec3 position) {
  player.character = Body{.generation = ++last_generation_};
  player.alive = true;
  player.path_generation = ++last_generation_;
  set_position(player, position, {});
}

void Roster::set_position(Player& player, Vec3 position, const Motion& motion) {
  Body& character = *player.character;
  character.position = position;
  if (motion.yaw_degrees) character.yaw_degrees = *motion.yaw_degrees;
  if (detail::is_finite(position)) {
    player.reading = Reading{position, character.yaw_degrees, motion.speed, clock_.now()};
    slots_[player.slot_index].position = detail::to_xy(position);
  } else {
    player.reading.reset();
    slots_[player.slot_index].position = no_position;
  }
}

}  // namespace ringfence
