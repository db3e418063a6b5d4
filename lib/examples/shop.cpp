// A shop. The client shows a prompt when its zone service detects the player inside. The server sells only if
// its own position reading is also inside.

#include <iostream>
#include <ringfence/ringfence.hpp>

using namespace ringfence;
using namespace std::chrono_literals;

namespace {

constexpr PlayerId shopper = 7;

void log_warning(std::string_view message) { std::cerr << message << '\n'; }

void handle_purchase_request(const Kernel& server, const Zone& shop) {
  // The server's reading lags behind the player, so allow 2 units of grace and reject readings older than 1
  // s.
  const Answer inside = contains_player(server, shopper, shop, {.grace = 2, .max_age_ms = 1000});
  if (inside) {
    std::cout << "server: sold\n";
  } else if (inside.refused()) {
    std::cout << "server: position check failed: " << inside.error() << '\n';
  } else {
    std::cout << "server: too far away\n";
  }
}

void run_example() {
  const ZoneDefinition shop_area{
      .shape = Shape::box, .position = Vec3{40, 0, 2}, .size = {12, 6, 4}, .rotation_degrees = 30};
  const Vec3 street{0, 0, 1};
  const Vec3 counter{41, 1, 1};

  Kernel server(log_warning);
  const Zone shop = or_throw(Zone::prepare(shop_area));
  server.roster().join(shopper, {.position = street});

  Kernel client(log_warning);
  client.roster().join(shopper, {.position = street});
  ZoneService zones(client, shopper);
  or_throw(zones.create(
      "shops", {.id = "bakery", .geometry = shop_area, .enter_event = "shop:in", .exit_event = "shop:out"}));
  const Subscription enter_subscription = client.bus().on<ZoneEnter>([](const ZoneEnter& event) {
    std::cout << "client: press E to shop at the " << event.id.text() << '\n';
  });
  const Subscription exit_subscription =
      client.bus().on<ZoneExit>([](const ZoneExit& /*event*/) { std::cout << "client: prompt hidden\n"; });

  // A client's position is untrusted. The server has not received this move.
  client.roster().move(shopper, counter);
  client.advance(100ms);
  handle_purchase_request(server, shop);

  server.roster().move(shopper, counter);
  handle_purchase_request(server, shop);

  server.advance(5s);
  handle_purchase_request(server, shop);

  client.roster().move(shopper, street);
  client.advance(100ms);
}

}  // namespace

int main() try { run_example(); } catch (const std::exception& error) {
  log_warning(error.what());
  return 1;
}
