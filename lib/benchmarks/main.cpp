// The library's benchmarks. ci/bench runs them and prints the results as tables.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <vector>

#include "suites.hpp"

int main(int argc, char** argv) try {
  using namespace ringfence::bench;
  struct Suite {
    std::string_view name;
    std::function<void()> register_benchmarks;
  };

  benchmark::Initialize(&argc, argv);  // Removes the --benchmark_* flags from argv.
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::string real_zones_path = arguments.empty() ? "" : arguments[0];
  const std::vector<Suite> suites{
      {"polygons", register_polygon_benchmarks},
      {"real",
       [&] {
         if (!real_zones_path.empty()) register_real_zone_benchmarks(real_zones_path);
       }},
      {"sweeps", register_sweep_benchmarks},
      {"polls", register_poll_benchmarks},
      {"players", register_players_in_benchmarks},
      {"one-off", register_contains_once_benchmarks},
      {"memory", register_memory_benchmarks},
      {"growth", register_scaling_benchmarks},
  };
  const auto is_selected = [&](const Suite& suite) {
    return arguments.size() < 2 || suite.name == arguments[1];
  };
  if (arguments.size() > 2 || real_zones_path.starts_with('-') || std::ranges::none_of(suites, is_selected)) {
    std::cerr << "usage: library_benchmark [REAL_ZONES.jsonl|''] [PART] [--benchmark_FLAG...]\nparts:";
    for (const Suite& suite : suites) std::cerr << ' ' << suite.name;
    std::cerr << '\n';
    return 2;
  }

  for (const Suite& suite : suites) {
    if (is_selected(suite)) suite.register_benchmarks();
  }
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 2;
} catch (const std::exception& error) {
  std::cerr << "library_benchmark: " << error.what() << '\n';
  return 2;
}
