// The cost per item of the remaining API calls, at three world sizes. It should stay roughly constant.
//
// A scenario is a sequence of named steps, each of which leaves the state that the next one needs. The
// benchmark of a step runs the earlier steps untimed, and skips the later ones.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <numeric>

#include "suites.hpp"
#include "test_data.hpp"

namespace ringfence::bench {
namespace {

using namespace std::chrono_literals;

struct NullScene : Scene {
  void show(const Placement& /*placement*/, const SpawnMessage& /*hazard*/) override {}
  void hide(Visual /*visual*/) override {}
  void destroy(Visual /*visual*/) override {}
  void move_parts(std::span<const Placement> /*placements*/) override {}
  void move_model(const Placement& /*placement*/) override {}
  void clear_effects(Visual /*visual*/) override {}
  void quiet_effects(Visual /*visual*/) override {}
  std::optional<Vec3> locate(const Instance& /*anchor*/) override { return Vec3{}; }
  void set_stepping(bool /*on*/) override {}
};

using StepFunction = std::function<void()>;

/// The state of one execution of a scenario.
class ScenarioContext {
 public:
  /// Receives each step in order, and decides whether to run it, time it or skip it.
  using StepHandler = std::function<void(std::string_view title, const StepFunction& step)>;

  ScenarioContext(std::size_t count, StepHandler handle_step)
      : item_count(count), handle_step_(std::move(handle_step)), shuffled_indexes_(count) {
    std::iota(shuffled_indexes_.begin(), shuffled_indexes_.end(), std::size_t{0});
    std::ranges::shuffle(shuffled_indexes_, rng);
  }

  /// A step that processes all items in one call.
  void run_step(std::string_view title, const StepFunction& step) const { handle_step_(title, step); }

  /// A step that calls `process_item` with each item's index, in random order.
  void run_item_step(std::string_view title, const std::function<void(std::size_t)>& process_item) const {
    run_step(title, [&] { std::ranges::for_each(shuffled_indexes_, process_item); });
  }

  const std::size_t item_count;
  std::mt19937 rng{1};
  Kernel kernel{nullptr};

 private:
  StepHandler handle_step_;
  std::vector<std::size_t> shuffled_indexes_;
};

using Scenario = void (*)(ScenarioContext&);

/// Returns sparse ids, like account ids.
PlayerId make_id(std::size_t index) { return static_cast<PlayerId>(index * index * 31 + 7); }

void run_player_scenario(ScenarioContext& context) {
  Roster& roster = context.kernel.roster();
  const double width = 60 * std::sqrt(context.item_count);
  const std::vector<Vec3> positions = generate_points(context.rng, context.item_count, width);
  const std::vector<Vec3> anchors = generate_points(context.rng, context.item_count, width);
  Hazards hazards(context.kernel, {.skip_loop = true, .up = Up::z});
  or_throw(hazards.define(1, {.outer = [](double age) { return 20 + age; }}));
  Effects effects(context.kernel);
  or_throw(effects.define("burn", {.duration_seconds = 9, .tick_seconds = 1}));
  const Zone enclosing_zone = or_throw(Zone::prepare({.position = Vec3{}, .radius = 2000}));

  context.run_item_step("`join`",
                        [&](std::size_t i) { roster.join(make_id(i), {.position = positions[i]}); });
  context.run_item_step("`spawn`", [&](std::size_t i) { or_throw(hazards.spawn(1, anchors[i])); });
  hazards.sweep();
  context.run_item_step(
      "`move`", [&](std::size_t i) { roster.move(make_id(i), {positions[i].x + 2, positions[i].y, 0}); });
  context.run_step("`sweep`, per hazard, with as many players", [&] { hazards.sweep(); });
  context.run_item_step("`teleport`, `kill`, `despawn`, `respawn`, `set_bucket`", [&](std::size_t i) {
    roster.teleport(make_id(i), {});
    roster.kill(make_id(i));
    roster.despawn(make_id(i));
    roster.respawn(make_id(i), {positions[i].x / width, positions[i].y / width, 0});
    roster.set_bucket(make_id(i), 1);
  });
  context.run_item_step("`contains_player`", [&](std::size_t i) {
    static_cast<void>(contains_player(context.kernel, make_id(i), enclosing_zone));
  });
  context.run_step("`players_in`, per player returned",
                   [&] { or_throw(players_in(context.kernel, enclosing_zone)); });
  context.run_step("`link`, per hazard", [&] { or_throw(effects.link(hazards, 1, "burn")); });
  context.run_item_step("`apply`", [&](std::size_t i) { or_throw(effects.apply(make_id(i), "burn")); });
  context.run_step("`advance`, per effect that ticks", [&] { context.kernel.advance(1s); });
  context.run_item_step("`Effects::remove`",
                        [&](std::size_t i) { or_throw(effects.remove(make_id(i), "burn")); });
  context.run_item_step("`leave`, with as many hazards",
                        [&](std::size_t i) { or_throw(roster.leave(make_id(i))); });
  std::vector<Hazard> live_hazards;
  context.run_step("`live`, per hazard", [&] { live_hazards = hazards.live(); });
  context.run_item_step("`stop`", [&](std::size_t i) { live_hazards[i].stop(); });
  context.run_item_step("`place_entity`",
                        [&](std::size_t i) { roster.place_entity(make_id(i), positions[i]); });
  context.run_item_step("`destroy_entity`",
                        [&](std::size_t i) { or_throw(roster.destroy_entity(make_id(i))); });
}

void run_handler_scenario(ScenarioContext& context) {
  std::vector<Subscription> subscriptions(context.item_count);
  const auto subscribe = [&](std::size_t i) {
    subscriptions[i] = context.kernel.bus().on<Forgive>([](const Forgive&) {});
  };
  context.run_item_step("`subscribe`", subscribe);
  context.run_item_step("`subscribe` replacing a subscription", subscribe);
  context.run_step("`publish`, per handler", [&] { context.kernel.bus().publish(Forgive{1}); });
  std::vector<Timer> timers(context.item_count);
  context.run_item_step("`every`", [&](std::size_t i) {
    timers[i] = context.kernel.scheduler().every(1s + Duration(i), Priority::normal, [] {});
  });
  context.run_step("`jump`, per job", [&] { context.kernel.jump(2s); });
  context.run_item_step("`cancel`", [&](std::size_t i) { timers[i].cancel(); });
}

void run_visual_scenario(ScenarioContext& context) {
  NullScene scene;
  HazardClient client(context.kernel, scene);
  or_throw(client.define(0, {.outer = 1,
                             .create = [] { return Visual{}; },
                             .linger_seconds = 1,
                             .on_render = [](const Render&) {}}));
  const auto receive = [&](const Message& message) {
    or_throw(client.receive(Frame(message).bytes(), Instance{}));
  };
  context.run_item_step("`receive` a spawn",
                        [&](std::size_t i) { receive(SpawnMessage{.serial = static_cast<Serial>(i + 1)}); });
  context.run_step("`step`, per visual", [&] { client.step(); });
  context.run_item_step("`receive` a retire",
                        [&](std::size_t i) { receive(RetireMessage{static_cast<Serial>(i + 1)}); });
}

void run_zone_scenario(ScenarioContext& context) {
  ZoneDefinition combo{.shape = Shape::combo};
  for (std::size_t ring = 0; ring < context.item_count / 32; ++ring) {
    if (ring % 64 == 0) combo.zones.push_back({.shape = Shape::combo});
    combo.zones.back().zones.push_back(
        {.shape = Shape::poly, .points = make_ring(32, 50, spiky_inner_ratio)});
  }
  context.run_step("`prepare` a combo, per vertex", [&] { or_throw(Zone::prepare(combo)); });
  context.run_step("`contains_once` on a combo, per vertex",
                   [&] { static_cast<void>(contains_once(combo, {45, 45, 0})); });

  // A service has a zone limit, so the zones are spread over several services.
  constexpr std::size_t zones_per_service = ZoneService::zones_max;
  context.kernel.roster().join(1, {.position = Vec3{}});
  std::vector<std::optional<ZoneService>> services((context.item_count + zones_per_service - 1) /
                                                   zones_per_service);
  for (auto& service : services) service.emplace(context.kernel, 1);
  std::vector<ZoneHandle> handles(context.item_count);
  context.run_item_step("`ZoneService::create`", [&](std::size_t i) {
    handles[i] = or_throw(services[i / zones_per_service]->create(
        "owner", {.id = std::to_string(i), .geometry = {.position = Vec3{}, .radius = 5}}));
  });
  context.run_step("Polls, per zone entered", [&] { context.kernel.advance(100ms); });
  context.run_item_step("`ZoneService::remove`", [&](std::size_t i) {
    or_throw(services[i / zones_per_service]->remove("owner", handles[i]));
  });
}

std::vector<std::string> list_steps(Scenario run_scenario) {
  std::vector<std::string> titles;
  ScenarioContext context(1,
                          [&](std::string_view title, const StepFunction&) { titles.emplace_back(title); });
  run_scenario(context);
  return titles;
}

/// Runs the steps before `last_title`, then passes that step to `run_last_step`.
void run_until_step(Scenario run_scenario, std::size_t item_count, std::string_view last_title,
                    const std::function<void(const StepFunction&)>& run_last_step) {
  bool is_finished = false;
  ScenarioContext context(item_count, [&](std::string_view title, const StepFunction& step) {
    if (is_finished) return;
    is_finished = title == last_title;
    is_finished ? run_last_step(step) : step();
  });
  run_scenario(context);
}

void measure_step(benchmark::State& state, Scenario run_scenario, const std::string& title) {
  // Without a warm-up, instruction cache misses would dominate the single iteration of a small world.
  constexpr std::size_t warm_up_item_count = 128;
  run_until_step(run_scenario, warm_up_item_count, title, [](const StepFunction& step) { step(); });

  const std::int64_t item_count = state.range(0);
  run_until_step(run_scenario, static_cast<std::size_t>(item_count), title, [&](const StepFunction& step) {
    for (auto _ : state) step();
  });
  state.SetItemsProcessed(item_count);
  state.SetLabel(title);
  state.counters["item_count"] = static_cast<double>(item_count);
}

}  // namespace

void register_scaling_benchmarks() {
  for (const Scenario scenario :
       {run_player_scenario, run_handler_scenario, run_visual_scenario, run_zone_scenario}) {
    for (const std::string& title : list_steps(scenario)) {
      std::string name = "growth/" + title;
      std::erase(name, '`');
      // A step changes the state, so it can run only once in each execution of the scenario.
      benchmark::RegisterBenchmark(name.c_str(), measure_step, scenario, title)
          ->Arg(128)
          ->Arg(4096)
          ->Arg(40960)
          ->Iterations(1);
    }
  }
}

}  // namespace ringfence::bench
