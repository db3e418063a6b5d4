#pragma once

// Each function registers one suite with Google Benchmark. main.cpp selects among them.

#include <string>

namespace ringfence::bench {

void register_polygon_benchmarks();
/// Reads the zones and queries of the JSONL transcript at `path`. Throws if it is malformed or has no query.
void register_real_zone_benchmarks(const std::string& path);
void register_sweep_benchmarks();
void register_poll_benchmarks();
void register_players_in_benchmarks();
void register_contains_once_benchmarks();
void register_memory_benchmarks();
void register_scaling_benchmarks();

}  // namespace ringfence::bench
