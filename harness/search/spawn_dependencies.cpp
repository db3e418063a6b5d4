#include "search/spawn_dependencies.hpp"

#include <map>

#include "world/world.hpp"

namespace ringfence::search {
namespace {

struct SpawnRecord {
  double time;
  const SpawnRecord* oldest_live_spawn;
  /// The spawn op, and the stops that name it.
  std::vector<std::size_t> op_indices;
};

/// Records each spawn by the index of its op.
struct SpawnTracker : transcript::EventSink {
  void event(const transcript::Event& event) override {
    if (const auto* spawned = event.get<transcript::event::HazardSpawned>()) {
      const SpawnRecord* oldest = live_spawns.empty() ? nullptr : &records.at(*live_spawns.begin());
      records.emplace(op_index, SpawnRecord{*event.t, oldest, {op_index}});
      spawn_by_serial[*spawned->serial] = op_index;
      live_spawns.insert(op_index);
    }
    if (const auto* retired = event.get<transcript::event::HazardRetired>())
      live_spawns.erase(spawn_by_serial.at(*retired->serial));
  }

  std::size_t op_index = 0;
  std::map<std::size_t, SpawnRecord> records;
  std::map<std::int64_t, std::size_t> spawn_by_serial;
  std::set<std::size_t> live_spawns;
};

}  // namespace

std::optional<SpawnDependencies> find_spawn_dependencies(const Ops& ops, std::size_t end,
                                                         std::int64_t serial) {
  SpawnTracker tracker;
  world::World world(tracker);
  std::map<std::string, SpawnRecord*> spawn_by_label;
  for (std::size_t& index = tracker.op_index; index < end; ++index) {
    world.apply(ops[index]);
    const auto* spawn = ops[index].get<op::HazardSpawn>();
    if (spawn != nullptr && spawn->as && tracker.records.contains(index))
      spawn_by_label[*spawn->as] = &tracker.records.at(index);
    const auto* stop = ops[index].get<op::HazardStop>();
    if (stop != nullptr && spawn_by_label.contains(stop->hazard))
      spawn_by_label.at(stop->hazard)->op_indices.push_back(index);
  }
  if (!tracker.spawn_by_serial.contains(serial)) return std::nullopt;

  std::vector<const SpawnRecord*> chain{&tracker.records.at(tracker.spawn_by_serial.at(serial))};
  while (chain.back()->oldest_live_spawn != nullptr) chain.push_back(chain.back()->oldest_live_spawn);
  const auto* config = ops.front().get<op::Config>();
  const bool has_timer = config == nullptr || !config->skip_loop.value_or(false);
  if (!has_timer || chain.back()->time == chain.front()->time) chain.resize(1);
  std::set<std::size_t> indices;
  for (const SpawnRecord* spawn : chain) indices.insert(spawn->op_indices.begin(), spawn->op_indices.end());
  return SpawnDependencies{std::ssize(chain), std::move(indices)};
}

}  // namespace ringfence::search
