#pragma once

// Registers a workload with Google Benchmark once for the library and once for each peer, and checks that
// they all compute the same results. ci/bench.py turns the JSON output into a table of ratios.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace ringfence::bench {

/// Runs one implementation's next batch of work, and returns a checksum of the results.
using BatchFunction = std::function<std::uint64_t()>;

struct Workload {
  /// Number of items (queries, sweeps or polls) in a batch. Times are reported per item.
  std::size_t batch_size;
  /// The library's function, then one for each of `Comparison::peer_names`. They own their data.
  std::vector<BatchFunction> batch_functions;
};

struct Comparison {
  /// The benchmarks are named `name/library` and `name/PEER`.
  std::string name;
  /// Comparisons with the same title share a row of the table.
  std::string row_title;
  std::vector<std::string> peer_names;
  /// The goal for the fastest peer's time divided by the library's, or 0 for no goal.
  double target_ratio;
  /// Called once, untimed, when the first of the benchmarks runs.
  std::function<Workload()> create_workload;
};

/// A registered benchmark throws std::runtime_error if the checksum of its Nth batch differs from that of
/// another implementation's Nth batch.
void register_comparison(Comparison comparison);

inline void update_checksum(std::uint64_t& checksum, std::uint64_t value) { checksum = checksum * 3 + value; }

/// Returns a batch that calls `evaluate(*fixture, query)` for each element of `fixture->queries`.
template <class Fixture>
BatchFunction make_query_batch(std::shared_ptr<Fixture> fixture, auto evaluate) {
  return [fixture = std::move(fixture), evaluate] {
    const Fixture& data = *fixture;
    std::uint64_t checksum = 0;
    for (const auto& query : data.queries)
      update_checksum(checksum, static_cast<bool>(evaluate(data, query)));
    return checksum;
  };
}

}  // namespace ringfence::bench
