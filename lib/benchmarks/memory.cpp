// Heap usage, reported in counters. The times of these benchmarks are not meaningful.

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <malloc.h>

#include "suites.hpp"
#include "sweep_workload.hpp"

namespace ringfence::bench {
namespace {

double get_heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

template <class Fixture>
double measure_fixture_bytes(const std::shared_ptr<const SweepWorkload>& workload) {
  const double initial_bytes = get_heap_bytes();
  Fixture fixture(workload);
  fixture.run_tick();
  fixture.run_tick();
  return get_heap_bytes() - initial_bytes;
}

void measure_sweep_memory(benchmark::State& state) {
  const std::int64_t player_count = state.range(0);
  const std::int64_t width = state.range(1);
  const auto workload = std::make_shared<const SweepWorkload>(4096, static_cast<std::size_t>(player_count),
                                                              static_cast<double>(width));
  for (auto _ : state) {
    state.counters["library_bytes"] = measure_fixture_bytes<LibraryFixture>(workload);
    state.counters["port_bytes"] = measure_fixture_bytes<BaselineFixture>(workload);
  }
  state.SetLabel(fmt::format("4096 hazards and {} players, map {} wide", player_count, width));
}

void measure_polygon_memory(benchmark::State& state) {
  // Many zones, because the allocator reports its few cached free blocks as in use.
  constexpr std::size_t zone_count = 100;
  const auto vertex_count = static_cast<std::size_t>(state.range(0));
  std::mt19937 rng(1);
  const std::vector<Vec3> points = generate_points(rng, 10'000, 100);
  const ZoneDefinition definition{.shape = Shape::poly,
                                  .points = make_ring(vertex_count, 50, spiky_inner_ratio)};
  for (auto _ : state) {
    const double initial_bytes = get_heap_bytes();
    std::vector<Zone> zones;
    while (zones.size() < zone_count) zones.push_back(or_throw(Zone::prepare(definition)));
    const double prepared_bytes = get_heap_bytes() - initial_bytes;
    // Enough queries for each zone to build its grid.
    for (const Zone& zone : zones) {
      for (const Vec3 point : points) static_cast<void>(zone.contains(point));
    }
    state.counters["indexed_bytes"] = get_heap_bytes() - initial_bytes;
    state.counters["prepared_bytes"] = prepared_bytes;
  }
  state.SetLabel(fmt::format("{} spiky rings of {}", zone_count, vertex_count));
}

}  // namespace

void register_memory_benchmarks() {
  benchmark::RegisterBenchmark("memory/sweep", measure_sweep_memory)
      ->ArgNames({"players", "width"})
      ->Args({32, 4000})
      ->Args({1024, 4000})
      ->Args({1024, 100})
      ->Iterations(1)
      ->Repetitions(1);
  benchmark::RegisterBenchmark("memory/polygon", measure_polygon_memory)
      ->Arg(8)
      ->Arg(32)
      ->Arg(128)
      ->Arg(512)
      ->Iterations(1)
      ->Repetitions(1);
}

}  // namespace ringfence::bench
