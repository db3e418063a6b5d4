#pragma once

#include "test_support.hpp"
#include "world/world.hpp"

namespace ringfence::test {

namespace event = transcript::event;
namespace op = transcript::op;

/// Stores every event that it receives.
struct EventLog : transcript::EventSink {
  void event(const transcript::Event& event) override { events.push_back(event); }

  std::vector<transcript::Event> events;
};

/// Returns the bodies of type `T` among `items`, which are ops or events.
template <class T>
std::vector<T> select_bodies(const auto& items) {
  std::vector<T> bodies;
  for (const auto& item : items) {
    if (const T* body = std::get_if<T>(&item.body)) bodies.push_back(*body);
  }
  return bodies;
}

/// Applies each op in the JSON Lines text `jsonl` to `world`.
inline void apply_ops(world::World& world, const std::string& jsonl) {
  std::istringstream in(jsonl);
  for (const transcript::Op& op : extract_ops(read_all(*transcript::make_reader(in, "input"))))
    world.apply(op);
}

}  // namespace ringfence::test
