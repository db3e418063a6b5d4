#include <fmt/core.h>

#include "support/text.hpp"
#include "view/explanations.hpp"
#include "view/state_tracker.hpp"

namespace ringfence::view {

void StateTracker::on_zone(PlayerId id, ZoneHandle handle, ZoneChange change) {
  synchronize();
  if (change == ZoneChange::created) {
    create_zone(id, handle);
  } else if (change == ZoneChange::removed) {
    remove_zone(id, handle);
  } else if (const auto found = clients_[id].zones.find(handle); found != clients_[id].zones.end()) {
    ZoneState& zone_state = found->second;
    zone_state.is_inside = change == ZoneChange::entered;
    if (zone_state.is_inside) zone_state.test.was_crossed = compute_distance(zone_state.test) > 0;
    if (zone_state.is_inside ? zone_state.has_enter_event : zone_state.has_exit_event) return;
    add_info_step(zone_state.is_inside ? "entered, with no event" : "exited, with no event", *zone_state.lane,
                  id, zone_state.test);
    timeline_.record_occupancy(*zone_state.lane, id, zone_state.is_inside);
  }
}

void StateTracker::create_zone(PlayerId id, ZoneHandle handle) {
  const std::shared_ptr<const ZoneOutline> outline = ZoneOutline::create(pending_zone_.geometry);
  const double hysteresis = hysteresis_of(outline->get_zone(), pending_zone_.hysteresis);
  const std::size_t shape_id = timeline_.intern_shape(outline, hysteresis);
  const Attach attach = pending_zone_.geometry.attach.value_or(Attach{});
  const std::string key =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {}", pending_zone_.id, shape_id,
                  outline->get_zone().rotation_degrees(), attach.entity.value_or(-1),
                  attach.entity == 0 ? id : attach.player.value_or(-1), attach.offset.x, attach.offset.y,
                  attach.offset.z, attach.follow_heading, attach.player.has_value(), pending_zone_owner_);

  SharedZoneLane& zone = zone_lanes_[key];
  if (zone.lane == nullptr) {
    const std::string caption = fmt::format("{} of {}", name_of(outline->get_zone().shape()),
                                            support::truncate_utf8(pending_zone_owner_, 200));
    zone = {outline->get_zone(), &timeline_.add_lane({Lane::Kind::zone, pending_zone_.id, caption, shape_id}),
            id};
    zone_lanes_by_index_[zone.lane->index] = &zone;
  }
  if (zone.client_count++ == 0) {
    for (const BodyId& body : zone.get_anchor_bodies()) attached_zones_[body][zone.lane->index] = &zone;
    timeline_.record_liveness(*zone.lane, true);
    record_zone_placement(zone);
  }
  Client& client = clients_[id];
  client.session = find_player(id)->session;
  client.zones.emplace(handle, ZoneState{outline, zone.lane, hysteresis, !pending_zone_.enter_event.empty(),
                                         !pending_zone_.exit_event.empty()});
}

void StateTracker::remove_zone(PlayerId id, ZoneHandle handle) {
  Client& client = clients_[id];
  const auto found = client.zones.extract(handle);
  if (!found) return;
  ZoneState& zone_state =
      client.removed_zones.insert_or_assign(handle, std::move(found.mapped())).first->second;
  zone_state.is_removed = true;
  // A zone that replaces an equal one reuses the lane, and the player is outside it until the next poll.
  timeline_.record_occupancy(*zone_state.lane, id, false);
  SharedZoneLane& zone = *zone_lanes_by_index_.at(zone_state.lane->index);
  if (--zone.client_count > 0) return;
  for (const BodyId& body : zone.get_anchor_bodies()) attached_zones_[body].erase(zone.lane->index);
  timeline_.record_liveness(*zone.lane, false);
}

void StateTracker::remove_all_zones(PlayerId id) {
  Client& client = clients_[id];
  while (!client.zones.empty()) remove_zone(id, client.zones.begin()->first);
}

void StateTracker::record_zone_placement(const SharedZoneLane& zone) {
  timeline_.record_placement(*zone.lane, *zone.zone,
                             placement_of(*zone.zone, kernel_->roster(), zone.local_player));
}

std::vector<StateTracker::BodyId> StateTracker::SharedZoneLane::get_anchor_bodies() const {
  const std::optional<Attach>& attach = zone->attach();
  if (!attach) return {};
  return {{Instance::Of::entity, attach->entity.value_or(0)},
          {Instance::Of::player, attach->player.value_or(local_player)},
          {Instance::Of::player, local_player}};
}

void StateTracker::on_poll(PlayerId id) {
  synchronize();
  Client& client = clients_[id];
  const PositionSample poll_sample = client.poll_sample.sample_next(find_player(id));
  const bool is_visible = timeline_.is_in_window(get_time());
  for (auto& [handle, zone_state] : client.zones) {
    const std::optional<ZoneQuery> previous = zone_state.test.placement;
    zone_state.test = make_zone_test(zone_state, id, zone_state.is_inside);
    zone_state.test.previous = previous;
    if (previous) zone_state.test.path.from = poll_sample.path.from;
    if (is_visible) report_test(*zone_state.lane, id, zone_state.test);
  }
  client.poll_sample = poll_sample;
}

ZoneTestInput StateTracker::make_zone_test(const ZoneState& zone_state, PlayerId id, bool is_inside) const {
  return {zone_state.outline, placement_of(zone_state.outline->get_zone(), kernel_->roster(), id),
          zone_state.hysteresis, PositionSample().sample_next(find_player(id)).path,
          is_inside ? "hysteresis" : ""};
}

const ZoneState* StateTracker::find_zone(PlayerId id, std::string_view zone, ZoneHandle handle) const {
  const auto client = clients_.find(id);
  if (client == clients_.end()) return nullptr;
  for (const auto* zones : {&client->second.zones, &client->second.removed_zones}) {
    const auto found = zones->find(handle);
    if (found != zones->end() && found->second.lane->name == zone) return &found->second;
  }
  for (const auto& [other_handle, zone_state] : client->second.zones) {
    if (zone_state.lane->name == zone) return &zone_state;
  }
  return nullptr;
}

}  // namespace ringfence::view
