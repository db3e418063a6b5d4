#include "comparison.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <optional>
#include <stdexcept>

namespace ringfence::bench {
namespace {

/// The state that the benchmarks of one comparison share.
class ComparisonRunner {
 public:
  explicit ComparisonRunner(Comparison comparison)
      : comparison_(std::move(comparison)), batch_counts_(1 + comparison_.peer_names.size()) {}

  [[nodiscard]] std::size_t get_implementation_count() const { return batch_counts_.size(); }

  [[nodiscard]] std::string get_benchmark_name(std::size_t implementation) const {
    return comparison_.name + "/" +
           (implementation == 0 ? "library" : comparison_.peer_names[implementation - 1]);
  }

  void run_benchmark(benchmark::State& state, std::size_t implementation) {
    if (!workload_) workload_ = comparison_.create_workload();
    const BatchFunction& run_batch = workload_->batch_functions.at(implementation);
    for (auto _ : state) verify_checksum(implementation, run_batch());
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(workload_->batch_size));
    state.SetLabel(comparison_.row_title);
    if (comparison_.target_ratio > 0) state.counters["target_ratio"] = comparison_.target_ratio;
  }

 private:
  struct BatchResult {
    std::uint64_t checksum;
    std::size_t implementation;
  };

  /// Implementations run different numbers of batches, in any order, so the first one to reach a batch
  /// index sets the expected checksum.
  void verify_checksum(std::size_t implementation, std::uint64_t checksum) {
    const std::size_t batch_index = batch_counts_[implementation]++;
    if (batch_index == expected_results_.size()) expected_results_.push_back({checksum, implementation});
    const BatchResult& expected = expected_results_[batch_index];
    if (checksum != expected.checksum) {
      throw std::runtime_error(fmt::format("the results of {} and {} differ in batch {}",
                                           get_benchmark_name(expected.implementation),
                                           get_benchmark_name(implementation), batch_index));
    }
  }

  Comparison comparison_;
  std::optional<Workload> workload_;
  std::vector<std::size_t> batch_counts_;
  std::vector<BatchResult> expected_results_;
};

}  // namespace

void register_comparison(Comparison comparison) {
  const auto runner = std::make_shared<ComparisonRunner>(std::move(comparison));
  for (std::size_t index = 0; index < runner->get_implementation_count(); ++index) {
    benchmark::RegisterBenchmark(
        runner->get_benchmark_name(index).c_str(),
        [runner, index](benchmark::State& state) { runner->run_benchmark(state, index); });
  }
}

}  // namespace ringfence::bench
