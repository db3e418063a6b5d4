// The ops for zone queries and for each player's zone service.

#include "world/op_executor.hpp"

namespace ringfence::world {

std::optional<Zone> OpExecutor::resolve_zone(const Json& label_or_definition) {
  if (const auto* label = label_or_definition.get<std::string>()) {
    const auto entry = zones_by_label_.find(*label);
    if (entry != zones_by_label_.end()) return entry->second;
    emitter_.emit_error("unknown_label");
    return std::nullopt;
  }
  Result<Zone> zone = prepare_zone(label_or_definition);
  return check_result(zone) ? std::optional(std::move(*zone)) : std::nullopt;
}

ZoneService* OpExecutor::get_or_create_service(transcript::PlayerRef player) {
  const PlayerId id = resolve_player(player);
  if (!require_player(id)) return nullptr;
  if (!zone_services_.contains(id)) execute(op::ZoneRestart{{id}});
  return &zone_services_.at(id);
}

void OpExecutor::remove_service(PlayerId player) {
  zone_services_.erase(player);
  polled_players_.erase(player);
  players_without_timer_.erase(player);
}

void OpExecutor::execute(const op::ZoneRestart& op) {
  const PlayerId id = resolve_player(op.player);
  if (!require_player(id)) return;
  remove_service(id);
  const ZoneServiceOptions options{op.skip_loop.value_or(skip_loop_), op.first_handle.value_or(1)};
  if (options.skip_loop) players_without_timer_.insert(id);
  zone_services_.try_emplace(id, kernel_, id, options);
}

void OpExecutor::execute(const op::ZonePrepare& op) {
  const Result<Zone> zone = prepare_zone(op.zone);
  if (check_result(zone)) zones_by_label_.insert_or_assign(op.as, *zone);
}

void OpExecutor::execute(const op::ZoneContains& op) {
  const std::optional<Zone> zone = resolve_zone(op.zone);
  if (!zone) return;
  const Result<ZoneQuery> query = to_zone_query(op.options);
  const Answer result = zone->contains(to_vec3(op.point), query.value_or(ZoneQuery{}));
  // An invalid point takes precedence over invalid options (Z11).
  if ((result.refused() && result.error() == Error::invalid_point) || check_result(query))
    emit_boolean(result);
}

void OpExecutor::execute(const op::ZoneBounds& op) {
  if (const std::optional<Zone> zone = resolve_zone(op.zone)) emitter_.emit_result(to_json(zone->bounds()));
}

void OpExecutor::execute(const op::ZoneContainsPlayer& op) {
  const std::optional<Zone> zone = resolve_zone(op.zone);
  const Result<PlayerQuery> query = to_player_query(op.options);
  if (zone && check_result(query))
    emit_boolean(contains_player(kernel_, resolve_player(op.player), *zone, *query));
}

void OpExecutor::execute(const op::ZonePlayersIn& op) {
  const std::optional<Zone> zone = resolve_zone(op.zone);
  if (!zone) return;
  const auto players = to_player_query(op.options).and_then([&](const PlayerQuery& query) {
    return players_in(kernel_, *zone, query);
  });
  if (check_result(players)) emitter_.emit_result(to_json(*players));
}

void OpExecutor::execute(const op::ZoneCreate& op, ZoneService& service) {
  const WatchedZone zone = to_watched_zone(op.zone);
  const Result<ZoneHandle> handle = service.create(op.owner, zone).map_error([&](Error error) {
    return correct_zone_error(op.zone, error);
  });
  if (!check_result(handle)) return;
  // Look the service up again: the exit handler of a replaced zone may have ended the session.
  if (const auto entry = zone_services_.find(resolve_player(op.player));
      entry != zone_services_.end() && !players_without_timer_.contains(entry->first) &&
      !entry->second.contains(op.owner, *handle).refused())
    polled_players_.insert(entry->first);
  emitter_.emit_result(make_create_result(zone, *handle));
}

}  // namespace ringfence::world
