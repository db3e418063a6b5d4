#pragma once

#include <map>
#include <memory>

#include "model/hazard_client.hpp"
#include "model/link.hpp"

namespace ringfence::model {

struct Connection {
  HazardClient client;
  Link link{};
};

/// The open hazard clients, and the link from the server to each.
class Network {
 public:
  explicit Network(Kernel& kernel) : kernel_(kernel) {}

  /// Returns null if `player` has no open client.
  [[nodiscard]] Connection* find_connection(PlayerId player) {
    const auto* connection = find_value(connections_, player);
    return connection != nullptr ? connection->get() : nullptr;
  }

  /// Defines a visual type on all clients. Predicts an error for a duplicate id or null `radii` (unknown id).
  void define(const op::ClientDefine& options, const Radii* radii) {
    if (!kernel_.writer.require(radii != nullptr, "unknown_id", Rule::C2)) return;
    if (!kernel_.writer.require(!visual_types_.contains(options.id), "already_defined", Rule::C1)) return;
    const VisualType& type = visual_types_[options.id] = {options, radii};
    for (const auto& [player, open] : connections_) open->client.define(type);
  }

  /// Opens a client that runs `frame_rate` frames per second. Predicts an error if `player` has one.
  void open(PlayerId player, double frame_rate) {
    std::shared_ptr<Connection>& connection = connections_[player];
    if (!kernel_.writer.require(!connection, "client_exists", Rule::C1)) return;
    connection = std::make_shared<Connection>(Connection{HazardClient(kernel_, player, frame_rate)});
    for (const auto& [id, type] : visual_types_) connection->client.define(type);
  }

  void close(PlayerId player) {
    if (const auto closed = connections_.extract(player)) closed.mapped()->client.destroy();
  }

  void reset() {
    while (!connections_.empty()) close(connections_.begin()->first);
    visual_types_.clear();
  }

  /// Predicts `packet` under `rule` and sends it to every open client.
  void broadcast(wire::Packet packet, Rule rule) {
    kernel_.writer.count_rule(Rule::W1);
    kernel_.writer.predict_event(event::Packet{packet.name, packet.payload}, rule);
    if (connections_.empty()) return;
    const auto shared = std::make_shared<const wire::Packet>(std::move(packet));
    for (const auto& [player, open] : connections_) send(shared, player, open);
  }

 private:
  void send(const std::shared_ptr<const wire::Packet>& packet, PlayerId player,
            const std::shared_ptr<Connection>& connection) {
    const std::uint16_t serial = wire::decode_serial(packet->payload);
    const std::vector<double> delays = connection->link.get_next_delays();
    if (delays.empty())
      kernel_.writer.predict_event(event::LinkDropped{player, packet->name, serial}, Rule::W1);

    // With a weak pointer, a frame is lost when its client closes, even if the player opens another.
    const auto deliver = [this, packet, player, serial, target = std::weak_ptr(connection)] {
      if (const auto open = target.lock()) {
        kernel_.writer.predict_event(event::LinkDelivered{player, packet->name, serial}, Rule::W1);
        open->client.receive(*packet);
      }
      return never;
    };
    for (const double delay : delays) kernel_.scheduler.schedule(to_nanos(delay), Priority::high, deliver);
  }

  Kernel& kernel_;
  std::map<std::int64_t, VisualType> visual_types_;
  std::map<PlayerId, std::shared_ptr<Connection>> connections_;
};

}  // namespace ringfence::model
