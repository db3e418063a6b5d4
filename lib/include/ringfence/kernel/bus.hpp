#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "ringfence/detail/diagnostics.hpp"
#include "ringfence/kernel/events.hpp"

namespace ringfence {

namespace detail {
struct KernelAccess;
struct Subscriber;
}  // namespace detail

/// Owns one handler's subscription to a `Bus`, and disconnects it on destruction. It may outlive the bus.
class [[nodiscard]] Subscription {
 public:
  /// Constructs a disconnected subscription.
  Subscription() = default;
  Subscription(Subscription&&) noexcept = default;
  /// Disconnects the current handler and takes ownership of the handler of `other`.
  Subscription& operator=(Subscription&& other) noexcept;
  ~Subscription() { disconnect(); }

  /// Stops delivery to the handler immediately. Does nothing if already disconnected. Safe to call from any
  /// handler, including this subscription's.
  void disconnect();

 private:
  friend class Bus;
  explicit Subscription(std::shared_ptr<detail::Subscriber> subscriber)
      : subscriber_(std::move(subscriber)) {}

  std::shared_ptr<detail::Subscriber> subscriber_;
};

/// Delivers events to handlers. Every handler receives events in the order of publication (K3). A handler may
/// call any function of the library. An exception from a handler becomes a warning (K4).
class Bus {
 public:
  /// Receives one event. The reference is valid only during the call.
  using Handler = std::function<void(const Event&)>;

  /// The order in which handlers receive an event. The library's systems precede the game regardless of
  /// subscription order, so results do not depend on the order in which a game constructs its systems.
  enum class Listener : std::uint8_t { roster, hazards, effects, game };

  /// Internal. Use `Kernel::bus`.
  explicit Bus(const detail::Diagnostics& diagnostics) : diagnostics_(diagnostics) {}
  Bus(const Bus&) = delete;
  Bus& operator=(const Bus&) = delete;

  /// Subscribes `handler` to events of type `E` until the returned subscription is destroyed. A game leaves
  /// `listener` at its default.
  /// Example: `bus.on<HazardEntered>([](const HazardEntered& event) { ... })`
  template <class E, std::invocable<const E&> F>
  Subscription on(F handler, Listener listener = Listener::game) {
    return subscribe(
        E::topic, [handler = std::move(handler)](const Event& event) mutable { handler(std::get<E>(event)); },
        listener);
  }

  /// Subscribes `handler` until the returned subscription is destroyed. `pattern` is a topic such as
  /// "Hazard.Left" or a family such as "Hazard.*". A game leaves `listener` at its default. A handler that is
  /// subscribed during a delivery starts with the next event.
  /// Throws std::invalid_argument if `pattern` matches no topic.
  Subscription subscribe(std::string_view pattern, Handler handler, Listener listener = Listener::game);

  /// Delivers a copy of `event`, such as a `Forgive` from the game's anti-exploit code, to its subscribers.
  /// If called from a handler, it queues the event, which is delivered before the outermost publication
  /// returns (K3).
  void publish(const Event& event);

 private:
  friend struct detail::KernelAccess;

  using Subscribers = std::vector<std::shared_ptr<detail::Subscriber>>;

  void publish_internal(const Event& event);
  void deliver(const Event& event);

  const detail::Diagnostics& diagnostics_;
  std::array<Subscribers, std::variant_size_v<Event>> subscribers_by_topic_;
  std::vector<Event> queue_;
  bool delivering_ = false;
};

}  // namespace ringfence
