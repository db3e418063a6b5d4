#include "ringfence/kernel/bus.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "scoped_flag.hpp"

namespace ringfence {

struct detail::Subscriber {
  Bus::Handler handler;
  Bus::Listener listener;
  /// Disconnecting only clears this flag, because the handler may be running. The bus erases the subscriber
  /// later.
  bool connected = true;
};

namespace {

constexpr auto topics = []<class... Events>(std::type_identity<std::variant<Events...>>) {
  return std::array{Events::topic...};
}(std::type_identity<Event>{});

bool matches_topic(std::string_view pattern, std::string_view topic) {
  return pattern.ends_with(".*") ? topic.starts_with(pattern.substr(0, pattern.size() - 1))
                                 : topic == pattern;
}

void erase_disconnected(std::vector<std::shared_ptr<detail::Subscriber>>& subscribers) {
  std::erase_if(subscribers, [](const auto& subscriber) { return !subscriber->connected; });
}

/// Returns true if all `subscribers` are connected, and are sorted by listener.
bool is_ready_for_delivery(const std::vector<std::shared_ptr<detail::Subscriber>>& subscribers) {
  Bus::Listener previous_listener{};
  for (const auto& subscriber : subscribers) {
    if (!subscriber->connected || subscriber->listener < previous_listener) return false;
    previous_listener = subscriber->listener;
  }
  return true;
}

[[gnu::noinline]] void prepare_for_delivery(std::vector<std::shared_ptr<detail::Subscriber>>& subscribers) {
  erase_disconnected(subscribers);
  // Insertion sort: it is stable, and fast because only the library's few subscribers are ever out of order.
  for (auto next = subscribers.begin(); next != subscribers.end(); ++next) {
    const auto insertion_point = std::ranges::upper_bound(subscribers.begin(), next, (*next)->listener, {},
                                                          &detail::Subscriber::listener);
    std::rotate(insertion_point, next, next + 1);
  }
}

}  // namespace

std::string_view topic_of(const Event& event) { return topics.at(event.index()); }

Subscription& Subscription::operator=(Subscription&& other) noexcept {
  const Subscription previous(std::exchange(subscriber_, std::move(other.subscriber_)));
  return *this;
}

void Subscription::disconnect() {
  if (subscriber_) subscriber_->connected = false;
  subscriber_.reset();
}

Subscription Bus::subscribe(std::string_view pattern, Handler handler, Listener listener) {
  auto subscriber = std::make_shared<detail::Subscriber>(detail::Subscriber{std::move(handler), listener});
  bool has_match = false;
  for (std::size_t index = 0; index < topics.size(); ++index) {
    if (!matches_topic(pattern, topics.at(index))) continue;
    Subscribers& subscribers = subscribers_by_topic_.at(index);
    if (!delivering_ && subscribers.size() == subscribers.capacity()) {
      erase_disconnected(subscribers);
      subscribers.reserve(2 * subscribers.size());  // Amortises the scan over later subscriptions.
    }
    subscribers.push_back(subscriber);
    has_match = true;
  }
  if (!has_match) throw std::invalid_argument("no bus topic matches " + std::string(pattern));
  return Subscription(std::move(subscriber));
}

void Bus::publish(const Event& event) {
  diagnostics_.notify_call_begin(call::Publish{&event});
  publish_internal(Event(event));  // Copied, because a handler may destroy the caller's event.
}

void Bus::publish_internal(const Event& event) {
  if (delivering_) {
    queue_.push_back(event);
    return;
  }
  const detail::ScopedFlag delivering(delivering_);
  deliver(event);
  // Handlers append to the queue, so iterate by index and move each event out before delivering it.
  for (std::size_t next = 0; next != queue_.size();) deliver(Event(std::move(queue_[next++])));
  queue_.clear();
}

[[gnu::always_inline]] inline void Bus::deliver(const Event& event) {
  Observer* const observer = diagnostics_.get_observer();
  if (observer != nullptr) observer->on_delivery(event);

  Subscribers& subscribers = subscribers_by_topic_[event.index()];
  if (!is_ready_for_delivery(subscribers)) [[unlikely]]
    prepare_for_delivery(subscribers);
  // A subscriber that is added during this delivery starts with the next event.
  const std::size_t count = subscribers.size();
  for (std::size_t index = 0; index < count; ++index) {
    detail::Subscriber& subscriber = *subscribers[index];
    try {
      if (subscriber.connected) subscriber.handler(event);
    } catch (...) {
      diagnostics_.report_exception("a handler of " + std::string(topic_of(event)));
    }
  }

  if (observer != nullptr) observer->on_delivered();
}

}  // namespace ringfence
