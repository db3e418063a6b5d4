#include <iostream>
#include <ringfence/ringfence.hpp>

using namespace ringfence;
using namespace std::chrono_literals;

int main() try {
  Kernel kernel([](std::string_view warning) { std::cerr << warning << '\n'; });
  Hazards hazards(kernel);
  or_throw(hazards.define(1, {.outer = [](double age) { return age * 4; }, .duration_seconds = 3}));

  const Subscription log = kernel.bus().subscribe("Hazard.*", [&](const Event& event) {
    std::cout << to_seconds(kernel.now()) << ' ' << topic_of(event) << '\n';
  });
  kernel.roster().join(7, {.position = Vec3{6, 0, 0}});
  hazards.spawn(1, Vec3{0, 0, 0});
  kernel.advance(5s);  // A real server passes each frame's time, after moving its players.
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
