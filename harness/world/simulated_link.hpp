#pragma once

#include <deque>
#include <list>

#include "world/event_emitter.hpp"
#include "world/random.hpp"

namespace ringfence::world {

/// The network path from the server to one client. Its delays, losses and duplicates are deterministic.
class SimulatedLink {
 public:
  using Receiver = std::function<void(const Packet&)>;

  SimulatedLink(Kernel& kernel, EventEmitter& emitter, PlayerId player, Receiver receive)
      : kernel_(kernel), emitter_(emitter), player_(player), receive_(std::move(receive)) {}

  /// Replaces all settings, and reseeds the random number generator.
  void configure(const transcript::op::LinkSet& settings);
  /// Queues the outcome for one packet: a copy arrives after each of `delays`, in seconds. None is a loss.
  void queue_delays(std::vector<double> delays) { queued_delays_.push_back(std::move(delays)); }
  /// Schedules each delivery of `packet` to the receiver, or emits `Link.Dropped`.
  void send(const Packet& packet);

 private:
  std::vector<double> draw_next_delays();

  Kernel& kernel_;
  EventEmitter& emitter_;
  PlayerId player_;
  Receiver receive_;
  transcript::op::LinkSet settings_;
  Random random_{0};
  std::deque<std::vector<double>> queued_delays_;
  std::list<Timer> delivery_timers_;
};

}  // namespace ringfence::world
