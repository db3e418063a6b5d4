// An expanding fire ring that follows its caster and applies a burning effect, with a client that draws it.

#include <iostream>
#include <map>
#include <ringfence/ringfence.hpp>

using namespace ringfence;
using namespace std::chrono_literals;

namespace {

// The server and the client share these curves, so the drawn ring matches the tested ring.
constexpr HazardId fire_ring = 1;
double inner_radius(double age) { return std::max(0.0, age * 6 - 4); }
double outer_radius(double age) { return age * 6; }

/// A stub for a game engine.
class Engine : public Scene {
 public:
  void show(const Placement& /*placement*/, const SpawnMessage& /*hazard*/) override {
    std::cout << "ring shown\n";
  }
  void hide(Visual /*visual*/) override {
    std::cout << "ring hidden, last outer radius " << drawn_radius << '\n';
  }
  void destroy(Visual /*visual*/) override {}
  void move_parts(std::span<const Placement> /*placements*/) override {}
  void move_model(const Placement& /*placement*/) override {}
  void clear_effects(Visual /*visual*/) override {}
  void quiet_effects(Visual /*visual*/) override {}
  std::optional<Vec3> locate(const Instance& /*anchor*/) override { return std::nullopt; }
  void set_stepping(bool enabled) override { stepping = enabled; }

  Visual mesh_count = 0;
  double drawn_radius = 0;
  bool stepping = false;
};

void log_warning(std::string_view message) { std::cerr << message << '\n'; }

void run_example() {
  Engine engine;
  Kernel client_kernel(log_warning);
  HazardClient client(client_kernel, engine);
  or_throw(client.define(
      fire_ring, {
                     .inner = inner_radius,
                     .outer = outer_radius,
                     .create = [&] { return ++engine.mesh_count; },
                     .on_render = [&](const Render& frame) { engine.drawn_radius = frame.radii.outer; },
                 }));

  Kernel server(log_warning);
  // A real game sends the packet over its network here.
  Hazards hazards(
      server, {.send = [&](const Packet& packet) { client.receive(packet.frame.bytes(), packet.anchor); }});
  or_throw(hazards.define(
      fire_ring,
      {.inner = inner_radius, .outer = outer_radius, .height = 8, .duration_seconds = 5, .swept = true}));

  constexpr PlayerId caster = 1;
  constexpr PlayerId target = 2;
  std::map<PlayerId, int> health{{caster, 100}, {target, 100}};
  Effects effects(server);
  or_throw(effects.define("burning", {.tick_seconds = 0.5, .on_tick = [&](const EffectTick& tick) {
                                        if (tick.player == caster) return;
                                        health[tick.player] -= 4;
                                        std::cout << to_seconds(server.now()) << " s: player " << tick.player
                                                  << " health " << health[tick.player] << '\n';
                                      }}));
  or_throw(effects.link(hazards, fire_ring, "burning"));

  server.roster().join(caster, {.position = Vec3{0, 0, 0}});
  server.roster().join(target, {.position = Vec3{12, 0, 0}});
  hazards.spawn(fire_ring, FollowPlayer{caster});

  for (int frame = 0; frame < 120; ++frame) {
    server.advance(50ms);
    client_kernel.advance(50ms);
    if (engine.stepping) client.step();
  }
}

}  // namespace

int main() try { run_example(); } catch (const std::exception& error) {
  log_warning(error.what());
  return 1;
}
