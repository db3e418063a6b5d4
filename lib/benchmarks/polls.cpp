// The zone service, compared with fixtures/service.lua on the geometry of fixtures/zones.lua.

#include <lua.hpp>

#include "comparison.hpp"
#include "suites.hpp"
#include "test_data.hpp"

namespace ringfence::bench {
namespace {

constexpr std::size_t polls_per_batch = 128;

class LibraryService {
 public:
  LibraryService(const std::vector<ZoneDefinition>& zones, bool crossings) {
    kernel_.roster().join(1, {.position = Vec3{}});
    service_.emplace(kernel_, 1, ZoneServiceOptions{.skip_loop = true});
    for (int zone_number = 0; const ZoneDefinition& zone : zones) {
      or_throw(service_->create("owner", {.id = std::to_string(++zone_number),
                                          .geometry = zone,
                                          .enter_event = "in",
                                          .exit_event = "out",
                                          .crossings = crossings}));
    }
  }

  /// Moves the player to `position` and polls once. Returns a checksum of all events so far.
  std::uint64_t poll_at(Vec2 position) {
    kernel_.roster().move(1, {position.x, position.y, 0});
    service_->poll();
    return checksum_;
  }

 private:
  Kernel kernel_{nullptr};
  std::optional<ZoneService> service_;
  std::uint64_t checksum_ = 0;
  Subscription on_enter_ = kernel_.bus().on<ZoneEnter>([this](const ZoneEnter& event) {
    update_checksum(checksum_, static_cast<std::uint64_t>(event.handle) * 2 + 1);
  });
  Subscription on_exit_ = kernel_.bus().on<ZoneExit>([this](const ZoneExit& event) {
    update_checksum(checksum_, static_cast<std::uint64_t>(event.handle) * 2);
  });
};

/// The same interface, through poll_host.lua. A Lua error becomes std::runtime_error.
class LuaService {
 public:
  explicit LuaService(const std::vector<ZoneDefinition>& zones) {
    luaL_openlibs(lua_.get());
    check_status(luaL_loadfile(lua_.get(), RINGFENCE_SOURCE_DIR "/lib/benchmarks/poll_host.lua"));
    lua_pushstring(lua_.get(), RINGFENCE_SOURCE_DIR "/fixtures");
    check_status(lua_pcall(lua_.get(), 1, 2, 0));
    for (const ZoneDefinition& zone : zones) {
      std::vector<double> arguments;
      if (zone.position) arguments = {zone.position->x, zone.position->y, zone.radius};
      for (const Vec2 vertex : zone.points) arguments.insert(arguments.end(), {vertex.x, vertex.y});
      call_function(create_zone_index, arguments);
    }
  }

  std::uint64_t poll_at(Vec2 position) { return call_function(poll_at_index, {position.x, position.y}); }

 private:
  /// The stack indexes of the two functions that the script returns.
  static constexpr int create_zone_index = 1;
  static constexpr int poll_at_index = 2;

  void check_status(int status) {
    if (status != LUA_OK) throw std::runtime_error(lua_tostring(lua_.get(), -1));
  }

  std::uint64_t call_function(int stack_index, const std::vector<double>& arguments) {
    lua_State* const lua = lua_.get();
    const auto argument_count = static_cast<int>(arguments.size());
    luaL_checkstack(lua, argument_count + 1, nullptr);
    lua_pushvalue(lua, stack_index);
    for (const double argument : arguments) lua_pushnumber(lua, argument);
    check_status(lua_pcall(lua, argument_count, 1, 0));
    const auto result = static_cast<std::uint64_t>(lua_tointeger(lua, -1));
    lua_pop(lua, 1);
    return result;
  }

  std::unique_ptr<lua_State, decltype(&lua_close)> lua_{luaL_newstate(), lua_close};
};

/// The player follows a circle of radius 40, about 0.5 units between polls.
template <class Service>
BatchFunction make_poll_batch(std::shared_ptr<Service> service) {
  return [service = std::move(service), path = make_ring(4 * polls_per_batch, 40, 1),
          path_index = std::size_t{0}]() mutable {
    std::uint64_t checksum = 0;
    for (std::size_t poll = 0; poll < polls_per_batch; ++poll, path_index = (path_index + 1) % path.size())
      checksum = service->poll_at(path[path_index]);
    return checksum;
  };
}

void register_poll_comparison(const std::string& name, const std::string& title,
                              const std::vector<ZoneDefinition>& zones, bool crossings, double target_ratio) {
  const auto create_workload = [=] {
    return Workload{polls_per_batch,
                    {make_poll_batch(std::make_shared<LibraryService>(zones, crossings)),
                     make_poll_batch(std::make_shared<LuaService>(zones))}};
  };
  register_comparison({.name = "polls/" + name,
                       .row_title = title,
                       .peer_names = {"Lua"},
                       .target_ratio = target_ratio,
                       .create_workload = create_workload});
}

}  // namespace

void register_poll_benchmarks() {
  std::mt19937 rng(1);
  std::vector<ZoneDefinition> distant_zones;
  for (const Vec3 centre : generate_points(rng, 256, 4000)) {
    distant_zones.push_back(
        {.position = Vec3{centre.x + std::copysign(200, centre.x), centre.y, 0}, .radius = 10});
  }
  std::vector<ZoneDefinition> overlapping_zones;
  for (const Vec3 centre : generate_points(rng, 128, 40))
    overlapping_zones.push_back({.shape = Shape::poly, .points = make_ring(32, 50, 0.9, centre)});

  const std::string title = "Poll of 256 distant zones, of 128 overlapping 32-gons";
  register_poll_comparison("distant", title, distant_zones, false, 100);
  register_poll_comparison("overlapping", title, overlapping_zones, false, 100);
  register_poll_comparison("distant_with_crossings", "The distant zones, each with crossings", distant_zones,
                           true, 0);
}

}  // namespace ringfence::bench
