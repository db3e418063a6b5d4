#pragma once

// A transcript restricts what a handler can do. In C++, any handler, curve, hook, job or sender may throw,
// subscribe, sweep, advance the clock or destroy the object that is calling it. This game does so at random.

#include <ringfence/ringfence.hpp>
#include <utility>

#include "generate/rng.hpp"
#include "strict_scene.hpp"

namespace ringfence::test {

using namespace std::chrono_literals;

enum class CallRestrictions : std::uint8_t {
  none,
  /// What a recording can express: only handlers and jobs re-enter, and handlers do not advance the clock.
  recordable,
};

class ReentrantGame {
 public:
  ReentrantGame(std::uint64_t seed, Observer* observer,
                CallRestrictions restrictions = CallRestrictions::none)
      : rng_(seed),
        restrictions_(restrictions),
        kernel_([this](std::string_view) { ++warning_count; }, observer) {}
  ReentrantGame(const ReentrantGame&) = delete;
  ReentrantGame& operator=(const ReentrantGame&) = delete;
  ~ReentrantGame() { call_budget_ = 0; }

  void run() {
    while (call_budget_ > 0) make_random_call();
  }

  int warning_count = 0;
  int nested_count = 0;
  int throw_count = 0;

 private:
  enum class Callable : std::uint8_t { handler, job, other };

  /// Every callable calls this. It may call back into the library, and may throw.
  void reenter_or_throw(Callable callable) {
    if (call_budget_ <= 0) return;
    if ((restrictions_ == CallRestrictions::none || callable != Callable::other) && rng_.next_bool(0.3)) {
      ++nested_count;
      const bool was_handling = std::exchange(is_handling_, is_handling_ || callable == Callable::handler);
      make_random_call();
      is_handling_ = was_handling;
    }
    if (!rng_.next_bool(0.05)) return;
    ++throw_count;
    if (rng_.next_bool(0.5)) throw 42;
    throw std::runtime_error("injected failure");
  }

  void make_random_call() {
    --call_budget_;
    constexpr std::array functions{&ReentrantGame::call_kernel,  &ReentrantGame::call_roster,
                                   &ReentrantGame::call_hazards, &ReentrantGame::call_client,
                                   &ReentrantGame::call_effects, &ReentrantGame::call_zones};
    (this->*rng_.pick_element(functions))();
  }

  auto make_callback(Callable callable = Callable::other) {
    return [this, callable](const auto&... /*arguments*/) { reenter_or_throw(callable); };
  }

  Radius make_curve() {
    return [this](double /*age*/) {
      return reenter_or_throw(Callable::other), rng_.pick({5.0, 5.0, 5.0, 1.0, 10.0});
    };
  }

  /// Returns whether the caller should construct a new `system`. Occasionally destroys the old one first.
  template <class T>
  bool should_recreate(std::unique_ptr<T>& system) {
    if (rng_.next_bool(0.02)) system.reset();
    return system == nullptr || rng_.next_bool(0.02);
  }

  void call_kernel() {
    const double choice = rng_.next_fraction();
    if (choice < 0.3) {
      rng_.pick_element(subscriptions_) = kernel_.bus().subscribe(
          rng_.pick({"Hazard.*", "Zone.*", "Effect.*", "Kernel.*", "AntiExploit.Forgive"}),
          make_callback(Callable::handler));
    } else if (choice < 0.4) {
      const Duration period = rng_.pick({25ms, 50ms, 90ms});
      timer_ = kernel_.scheduler().every(period, rng_.pick({Priority::high, Priority::normal, Priority::low}),
                                         make_callback(Callable::job));
    } else if (choice < 0.45) {
      kernel_.bus().publish(Forgive{rng_.next_int(1, 2)});
    } else if (restrictions_ == CallRestrictions::none || !is_handling_) {
      const auto duration = rng_.pick<Duration>({0ms, 1ns, 100ms, 125ms, 130ms, 250ms, 133'333'337ns});
      rng_.next_bool(0.8) ? kernel_.advance(duration)
                          : kernel_.jump(duration, rng_.pick<std::size_t>({1, SIZE_MAX}));
    }
  }

  void call_roster() {
    const PlayerId player = rng_.next_int(1, 2);
    const Vec3 position{rng_.pick({0.0, 0.0, -9.0, 9.0}), 0, 0};
    if (rng_.next_bool(0.15)) kernel_.roster().leave(player);
    if (rng_.next_bool(0.85)) kernel_.roster().join(player, {.position = position});
    rng_.next_bool(0.3) ? kernel_.roster().teleport(player, position)
                        : kernel_.roster().move(player, position);
  }

  void call_hazards() {
    if (should_recreate(hazards_)) {
      const auto send = [this](const Packet& packet) {
        if (client_) client_->receive(packet.frame.bytes());
      };
      HazardOptions options{
          .send = rng_.pick<std::function<void(const Packet&)>>({send, make_callback(), nullptr})};
      options.skip_loop = rng_.next_bool(0.2);
      hazards_ = std::make_unique<Hazards>(kernel_, options);
      or_throw(hazards_->define(0, {.outer = make_curve(),
                                    .duration_seconds = rng_.next_optional(0.3, 0.3),
                                    .swept = rng_.next_bool(0.3)}));
    }
    const double choice = rng_.next_fraction();
    if (choice < 0.5) {
      if (const Result<Hazard> hazard = hazards_->spawn(0, Vec3{}, {.seed = ++last_seed_}))
        handles_.push_back(*hazard);
    } else if (choice < 0.75 && !handles_.empty()) {
      Hazard(rng_.pick_element(handles_)).stop();
    } else {
      choice < 0.98 ? hazards_->sweep() : hazards_->destroy();
    }
  }

  void call_client() {
    if (should_recreate(client_)) {
      client_ = std::make_unique<HazardClient>(kernel_, scene_);
      const auto create = [this] { return reenter_or_throw(Callable::other), scene_.create(); };
      VisualDefinition ring{0,
                            make_curve(),
                            create,
                            VisualKind::part,
                            1,
                            rng_.pick({0.0, 0.2}),
                            make_callback(),
                            make_callback(),
                            make_callback()};
      or_throw(client_->define(0, std::move(ring)));
      return;
    }
    const auto serial = static_cast<Serial>(rng_.next_int(1, 3));
    if (rng_.next_bool(0.03)) client_->destroy();
    if (rng_.next_bool(0.4)) {
      client_->step();
    } else {
      client_->receive(
          Frame(rng_.next_bool(0.7) ? Message(SpawnMessage{serial}) : RetireMessage{serial}).bytes());
    }
  }

  void call_effects() {
    if (should_recreate(effects_)) {
      effects_ = std::make_unique<Effects>(kernel_);
      for (const char* name : {"burn", "chill"})
        or_throw(effects_->define(
            name,
            {.duration_seconds = 0.3, .tick_seconds = 0.1, .on_tick = make_callback(Callable::handler)}));
    }
    const PlayerId player = rng_.next_int(1, 2);
    if (hazards_ && rng_.next_bool(0.2)) {
      or_throw(effects_->link(*hazards_, 0, "burn"));
    } else {
      rng_.next_bool(0.7) ? effects_->apply(player, "burn") : effects_->remove(player, "burn");
    }
  }

  void call_zones() {
    if (should_recreate(zones_))
      zones_ = std::make_unique<ZoneService>(kernel_, 1, ZoneServiceOptions{rng_.next_bool(0.2)});
    const double choice = rng_.next_fraction();
    if (choice < 0.5) {
      const WatchedZone zone{rng_.pick({"a", "b"}), {.position = Vec3{}, .radius = 3}, {}, "in", "out",
                             rng_.next_bool(0.3)};
      last_handle_ = zones_->create("owner", zone).value_or(last_handle_);
    } else if (choice < 0.8) {
      zones_->poll();
    } else {
      choice < 0.95 ? zones_->remove("owner", last_handle_) : zones_->stop_owner("owner");
    }
  }

  generate::Rng rng_;
  CallRestrictions restrictions_;
  bool is_handling_ = false;
  int call_budget_ = 300;
  double last_seed_ = 0;
  ZoneHandle last_handle_ = 0;
  StrictScene scene_;
  std::vector<Hazard> handles_;
  std::array<Subscription, 4> subscriptions_;
  Timer timer_;
  Kernel kernel_;
  std::unique_ptr<HazardClient> client_;
  std::unique_ptr<Hazards> hazards_;
  std::unique_ptr<Effects> effects_;
  std::unique_ptr<ZoneService> zones_;
};

}  // namespace ringfence::test
