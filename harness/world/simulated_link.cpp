#include "world/simulated_link.hpp"

namespace ringfence::world {

void SimulatedLink::configure(const transcript::op::LinkSet& settings) {
  settings_ = settings;
  random_ = Random(static_cast<std::uint64_t>(settings.seed.value_or(0)));
}

void SimulatedLink::send(const Packet& packet) {
  const transcript::event::PacketName name = get_packet_name(packet.frame);
  const std::vector<double> delays = draw_next_delays();
  if (delays.empty()) emitter_.emit(transcript::event::LinkDropped{player_, name, packet.frame.serial()});
  for (const double delay : delays) {
    const auto timer = delivery_timers_.emplace(delivery_timers_.end());
    *timer = kernel_.scheduler().after(from_seconds(delay), Priority::high, [=, this] {
      delivery_timers_.erase(timer);
      emitter_.emit(transcript::event::LinkDelivered{player_, name, packet.frame.serial()});
      receive_(packet);
    });
  }
}

std::vector<double> SimulatedLink::draw_next_delays() {
  if (!queued_delays_.empty()) {
    std::vector<double> delays = std::move(queued_delays_.front());
    queued_delays_.pop_front();
    return delays;
  }
  // Always draw four numbers, so that changing one setting does not change the draws for later packets.
  const auto draw_delay = [&] {
    return settings_.delay.value_or(0) + random_.next_fraction() * settings_.jitter.value_or(0);
  };
  const bool is_lost = random_.next_fraction() < settings_.loss.value_or(0);
  const double first_delay = draw_delay();
  const bool is_duplicated = random_.next_fraction() < settings_.duplicate.value_or(0);
  const double second_delay = draw_delay();
  if (is_lost) return {};
  return is_duplicated ? std::vector{first_delay, second_delay} : std::vector{first_delay};
}

}  // namespace ringfence::world
