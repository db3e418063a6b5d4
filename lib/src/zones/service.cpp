#include "ringfence/zones/service.hpp"

#include <algorithm>
#include <utility>

#include "kernel/kernel_access.hpp"
#include "scoped_flag.hpp"
#include "scoped_fp_mode.hpp"
#include "zones/prepared_zone.hpp"
#include "zones/tracked_zone.hpp"

namespace ringfence {
namespace {

bool is_valid_id(std::string_view id) {
  constexpr std::string_view allowed_characters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:-.";
  return !id.empty() && id.size() <= 64 && id.find_first_not_of(allowed_characters) == std::string_view::npos;
}

}  // namespace

/// The implementation of `ZoneService`. Each call that can run a handler retains a `shared_ptr` to it, so the
/// handler may destroy the `ZoneService`.
class detail::ZoneServiceState : public std::enable_shared_from_this<ZoneServiceState> {
 public:
  ZoneServiceState(Kernel& kernel, PlayerId player, ZoneServiceOptions options)
      : kernel_(kernel), player_(player), options_(options) {
    KernelAccess::get_diagnostics(kernel).notify_call_begin(call::AttachZones{player, &options_});
  }

  Result<ZoneHandle> create(std::string_view owner, const WatchedZone& definition) {
    const ScopedFpMode fp_mode;
    const Diagnostics& diagnostics = get_diagnostics();
    diagnostics.notify_call_begin(call::CreateZone{player_, owner, &definition});
    if (sync_session() == nullptr) return diagnostics.report_error(Error::player_not_found);
    if (!is_valid_id(definition.id)) return diagnostics.report_error(Error::invalid_id);
    // Building a grid would allocate during a poll.
    Result<Zone> zone = prepare_zone(definition.geometry, GridPolicy::never_build);
    if (!zone) return diagnostics.report_error(zone.error());

    const auto is_replaced = [&](const TrackedZone& other) {
      return other.id == definition.id && other.owner == owner;
    };
    std::size_t zone_count = 1;
    std::size_t vertex_count = zone->vertex_count();
    for (const TrackedZone& other : zones_) {
      if (is_replaced(other)) continue;
      ++zone_count;
      vertex_count += other.get_vertex_count();
    }
    if (zone_count > ZoneService::zones_max) return diagnostics.report_error(Error::zone_limit);
    if (vertex_count > ZoneService::vertices_max) return diagnostics.report_error(Error::vertex_budget);

    const ZoneHandle handle = ++last_handle_;
    zones_.emplace_back(handle, owner, definition, std::move(*zone));
    bounding_circles_are_stale_ = true;
    notify_observer(handle, ZoneChange::created);
    if (!options_.skip_loop && !timer_.active()) {
      timer_ = kernel_.scheduler().every(ZoneService::near_period, Priority::normal,
                                         [this] { shared_from_this()->poll_on_timer(); });
    }
    const auto replaced = std::ranges::find_if(zones_, is_replaced);
    if (replaced->handle != handle) erase_zone(replaced);
    diagnostics.notify_call_end();
    return handle;
  }

  Result<> remove(std::string_view owner, ZoneHandle handle) {
    get_diagnostics().notify_call_begin(call::RemoveZone{player_, owner, handle});
    const Result<Zones::iterator> zone = find_owned_zone(owner, handle);
    if (!zone) return get_diagnostics().report_error(zone.error());
    erase_zone(*zone);
    return {};
  }

  Result<> watch_crossings(std::string_view owner, ZoneHandle handle) {
    get_diagnostics().notify_call_begin(call::WatchCrossings{player_, owner, handle});
    const Result<Zones::iterator> zone = find_owned_zone(owner, handle);
    if (!zone) return get_diagnostics().report_error(zone.error());
    (*zone)->detects_crossings = true;
    bounding_circles_are_stale_ = true;
    return {};
  }

  Result<> stop_owner(std::string_view owner) {
    get_diagnostics().notify_call_begin(call::StopOwner{player_, owner});
    if (sync_session() == nullptr) return get_diagnostics().report_error(Error::player_not_found);
    for (const TrackedZone& zone : zones_) {
      if (zone.owner == owner) notify_observer(zone.handle, ZoneChange::removed);
    }
    std::erase_if(zones_, [&](const TrackedZone& zone) { return zone.owner == owner; });
    bounding_circles_are_stale_ = true;
    return {};
  }

  Answer contains(std::string_view owner, ZoneHandle handle) {
    const Result<Zones::iterator> zone = find_owned_zone(owner, handle);
    if (!zone) return tl::unexpected(zone.error());
    return (*zone)->inside;
  }

  Result<> poll_explicitly() {
    if (polling_ && sync_session() != nullptr) return {};
    get_diagnostics().notify_call_begin(call::Poll{player_});
    if (sync_session() == nullptr) return get_diagnostics().report_error(Error::player_not_found);
    poll_zones();
    return {};
  }

  void detach() {
    get_diagnostics().notify_call_begin(call::DetachZones{player_, &options_});
    remove_all_zones();
  }

 private:
  using Zones = std::vector<TrackedZone>;

  [[nodiscard]] const Diagnostics& get_diagnostics() const { return KernelAccess::get_diagnostics(kernel_); }

  void remove_all_zones() {
    zones_.clear();
    bounding_circles_are_stale_ = true;
    timer_.cancel();
  }

  /// Removes all zones if the local player's session has changed, and returns the player, or null if absent.
  /// Every entry point calls it, so no zone is observable after its session.
  const Player* sync_session() {
    const Player* player = kernel_.roster().player(player_);
    const std::uint64_t session = player != nullptr ? player->session : 0;
    if (std::exchange(session_, session) != session) remove_all_zones();
    return player;
  }

  Zones::iterator find_zone(ZoneHandle handle) {
    const auto found = std::ranges::lower_bound(zones_, handle, {}, &TrackedZone::handle);
    return found != zones_.end() && found->handle == handle ? found : zones_.end();
  }

  Result<Zones::iterator> find_owned_zone(std::string_view owner, ZoneHandle handle) {
    if (sync_session() == nullptr) return tl::unexpected(Error::player_not_found);
    const auto zone = find_zone(handle);
    if (zone == zones_.end()) return tl::unexpected(Error::zone_not_found);
    if (zone->owner != owner) return tl::unexpected(Error::not_owner);
    return zone;
  }

  /// The exit is published after the erasure, so its handlers see the zone as removed (S11).
  void erase_zone(Zones::iterator iterator) {
    TrackedZone zone = std::move(*iterator);
    zones_.erase(iterator);
    bounding_circles_are_stale_ = true;
    notify_observer(zone.handle, ZoneChange::removed);
    if (zone.inside) toggle_inside(zone);
  }

  void notify_observer(ZoneHandle handle, ZoneChange change) const {
    if (Observer* observer = get_diagnostics().get_observer()) observer->on_zone(player_, handle, change);
  }

  void toggle_inside(TrackedZone& zone) {
    zone.inside = !zone.inside;
    bounding_circles_are_stale_ = true;
    notify_observer(zone.handle, zone.inside ? ZoneChange::entered : ZoneChange::exited);
    const Name& name = zone.inside ? zone.enter_event : zone.exit_event;
    if (name.text().empty()) return;
    const ZoneEdge edge{player_, name, zone.id, zone.handle};
    Bus& bus = kernel_.bus();
    KernelAccess::publish_internal(bus, zone.inside ? Event(ZoneEnter{edge}) : Event(ZoneExit{edge}));
  }

  void poll_on_timer() {
    // Saved before polling, because a handler may start a new session, which has a new timer.
    const std::uint64_t session = session_;
    if (sync_session() == nullptr || session != session_) return;
    get_diagnostics().notify_timer();
    const bool any_near = poll_zones();
    if (session == session_) timer_.set_period(any_near ? ZoneService::near_period : ZoneService::far_period);
  }

  /// Returns true if any zone is near the player (S4).
  bool poll_zones() {
    const Player* player = sync_session();
    const std::optional<Vec3> position = player != nullptr ? player->living_position() : std::nullopt;
    if (polling_) return false;
    if (!position) {
      ++skipped_poll_count_;
      return false;
    }
    const ScopedFpMode fp_mode;
    const ScopedFlag polling(polling_);
    if (Observer* observer = get_diagnostics().get_observer()) observer->on_poll(player_);

    bool any_near = false;
    exits_.clear();
    crossings_.clear();
    enters_.clear();
    if (std::exchange(bounding_circles_are_stale_, false)) update_bounding_circles();
    std::array<CircleArray::Id, CircleArray::get_output_capacity(ZoneService::zones_max)> output_ids;
    for (const std::size_t index :
         bounding_circles_.find_candidates({to_xy(*position), 0, 0}, output_ids.data())) {
      TrackedZone& zone = zones_[index];
      const TrackedZone::PollResult result =
          zone.detects_crossings ? zone.test_path(kernel_.roster(), player_, *position, skipped_poll_count_)
                                 : zone.test_position(kernel_.roster(), player_, *position);
      any_near = any_near || result.is_near;
      if (result.inside != zone.inside) (zone.inside ? exits_ : enters_).push_back(zone.handle);
      if (result.crossed) crossings_.insert(crossings_.end(), 2, zone.handle);
    }
    toggle_existing_zones(exits_);
    toggle_existing_zones(crossings_);
    toggle_existing_zones(enters_);
    return any_near;
  }

  void update_bounding_circles() {
    bounding_circles_.resize(zones_.size());
    for (std::size_t index = 0; index < zones_.size(); ++index)
      bounding_circles_.set_circle(index, zones_[index].get_bounding_circle(index));
  }

  /// Toggles each zone in `handles` that no handler has removed (S12).
  void toggle_existing_zones(const std::vector<ZoneHandle>& handles) {
    for (const ZoneHandle handle : handles) {
      if (sync_session() == nullptr) return;
      if (const auto zone = find_zone(handle); zone != zones_.end()) toggle_inside(*zone);
    }
  }

  Kernel& kernel_;
  PlayerId player_;
  ZoneServiceOptions options_;
  std::uint64_t session_ = 0;
  /// Sorted by handle.
  Zones zones_;
  /// One for each of `zones_`, so that a poll can skip distant zones.
  CircleArray bounding_circles_;
  bool bounding_circles_are_stale_ = false;
  ZoneHandle last_handle_ = options_.first_handle - 1;
  Timer timer_;
  bool polling_ = false;
  std::uint64_t skipped_poll_count_ = 0;
  std::vector<ZoneHandle> exits_;
  /// Contains each handle twice: once for the enter and once for the exit.
  std::vector<ZoneHandle> crossings_;
  std::vector<ZoneHandle> enters_;
};

ZoneService::ZoneService(Kernel& kernel, PlayerId local_player, ZoneServiceOptions options)
    : state_(std::make_shared<detail::ZoneServiceState>(kernel, local_player, options)) {}

ZoneService::~ZoneService() { state_->detach(); }

Result<ZoneHandle> ZoneService::create(std::string_view owner, const WatchedZone& zone) {
  return std::shared_ptr(state_)->create(owner, zone);
}

Result<> ZoneService::remove(std::string_view owner, ZoneHandle handle) {
  return std::shared_ptr(state_)->remove(owner, handle);
}

Result<> ZoneService::watch_crossings(std::string_view owner, ZoneHandle handle) {
  return state_->watch_crossings(owner, handle);
}

Result<> ZoneService::stop_owner(std::string_view owner) { return state_->stop_owner(owner); }

Answer ZoneService::contains(std::string_view owner, ZoneHandle handle) const {
  return state_->contains(owner, handle);
}

Result<> ZoneService::poll() { return std::shared_ptr(state_)->poll_explicitly(); }

}  // namespace ringfence
