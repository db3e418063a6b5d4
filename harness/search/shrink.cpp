#include "search/shrink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ringfence/kernel/clock.hpp"
#include "search/chunks.hpp"
#include "search/rewrites.hpp"
#include "transcript/json_writer.hpp"
#include "transcript/validator.hpp"
#include "world/conversions.hpp"
#include "world/op_duration.hpp"

namespace ringfence::search {
namespace {

/// The cost of starting a run, in ops.
constexpr std::size_t run_overhead = 150;

std::size_t estimate_cost(Ops& ops) {
  std::size_t cost = 0;
  for (Op& op : ops) {
    const auto* repeat = op.get<op::Repeat>();
    cost += 1 + (repeat != nullptr ? static_cast<std::size_t>(repeat->times) * repeat->body.size() / 4
                                   : collect_field_pointers(op).values.size() / 16);
  }
  return cost;
}

/// Returns replacements for `number`, simplest first. Each has fewer digits or is nearer to 0, so repeated
/// replacement terminates.
std::vector<double> get_simpler_numbers(double number) {
  const auto get_rank = [](double value) {
    return std::pair(fmt::format("{}", value).size(), std::abs(value));
  };
  std::vector<double> candidates{0, 1};
  if (std::isfinite(number)) {
    candidates.insert(candidates.end(), {2, 5, 10, std::abs(number), std::round(number / 10) * 10,
                                         std::round(number), std::trunc(number / 2)});
    for (const double scale : {2.0, 10.0, 8.0, 1e3, 1e6, 1e10})
      candidates.push_back(std::round(number * scale) / scale);
  }
  std::vector<double> simpler;
  for (const double candidate : candidates) {
    if (std::isfinite(candidate) && get_rank(candidate) < get_rank(number) &&
        std::ranges::count(simpler, candidate) == 0)
      simpler.push_back(candidate);
  }
  return simpler;
}

class Shrinker {
 public:
  Shrinker(Ops ops, const FailurePredicate& still_fails, std::size_t op_budget)
      : ops_(std::move(ops)), still_fails_(still_fails), op_budget_(op_budget) {}

  Ops run() {
    // Removing ops is cheapest, so it runs to a fixed point before each pass over the fields.
    do {
      has_changed_ = false;
      remove_ops(ops_);
      try_op_rewrites();
      if (has_changed_) continue;
      for (Op& op : ops_) simplify_op(op);
      try_global_rewrites();
      if (!has_changed_) remove_pairs();
    } while (has_changed_ && has_budget());
    return std::move(ops_);
  }

 private:
  [[nodiscard]] bool has_budget() const { return total_cost_ < op_budget_; }

  /// Replaces `part` of the scenario with `candidate`, unless the failure then disappears.
  template <class T>
  bool try_replace(T& part, T candidate) {
    if (!has_budget()) return false;
    std::swap(part, candidate);
    total_cost_ += run_overhead + estimate_cost(ops_);
    const bool fails = !ops_.empty() && transcript::is_well_formed(ops_) && still_fails_(ops_);
    if (!fails) std::swap(part, candidate);
    has_changed_ = has_changed_ || fails;
    return fails;
  }

  template <class T>
  bool try_replacements(T& part, const std::vector<T>& candidates) {
    return std::ranges::any_of(candidates, [&](const T& candidate) { return try_replace(part, candidate); });
  }

  template <class T>
  void remove_chunks(std::vector<T>& items) {
    for_each_chunk(items, [&](std::size_t start, std::size_t end) {
      if (!has_budget() || try_replace(items, copy_without(items, start, end))) return;
      if constexpr (std::is_same_v<T, Op>) try_replace_with_advance(items, start, end);
    });
  }

  /// Removes the ops in [start, end) but keeps their duration. A recorded handler replays only if the
  /// sweeps keep their times.
  void try_replace_with_advance(Ops& ops, std::size_t start, std::size_t end) {
    Duration duration{};
    for (std::size_t index = start; index < end; ++index) duration += world::get_duration(ops[index]);
    if (end - start < 2 || duration == Duration::zero()) return;
    Ops candidate = copy_without(ops, start + 1, end);
    candidate[start] = {op::Advance{to_seconds(duration)}};
    try_replace(ops, std::move(candidate));
  }

  void remove_ops(Ops& ops) {
    remove_chunks(ops);
    for (Op& op : ops) {
      if (Ops* nested = op.nested()) remove_ops(*nested);
    }
  }

  /// Removes ops that can only be removed together, such as a `leave` and the `join` that undoes it.
  void remove_pairs() {
    constexpr std::size_t max_op_count = 24;
    for (std::size_t second = 1; second < ops_.size() && ops_.size() <= max_op_count; ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        if (try_replace(ops_, copy_without(copy_without(ops_, second, second + 1), first, first + 1))) return;
      }
    }
  }

  void try_op_rewrites() {
    for (std::size_t index = 0; index < ops_.size() && has_budget(); ++index) {
      for (Ops& rewritten : get_op_rewrites(ops_, index)) {
        if (try_replace(ops_, std::move(rewritten))) break;
      }
    }
  }

  void simplify_op(Op& op) {
    if (op.is_assertion()) return;
    for (std::size_t field_index = 0;;) {
      Op candidate = op;
      if (!remove_optional_field(candidate, field_index)) break;
      if (!try_replace(op, std::move(candidate))) ++field_index;
    }
    for (std::size_t index = 0; has_budget(); ++index) {
      // Replacing a value invalidates the pointers to its children, so collect them again.
      const FieldPointers fields = collect_field_pointers(op);
      if (index >= fields.values.size()) break;
      simplify_json(*fields.values[index]);
    }
    for (double* real : collect_field_pointers(op).doubles)
      try_replacements(*real, get_simpler_numbers(*real));
    if (auto* repeat = std::get_if<op::Repeat>(&op.body)) {
      std::vector<std::int64_t> counts{2, repeat->times / 2, repeat->times - 1};
      std::erase_if(counts, [&](std::int64_t count) { return count >= repeat->times; });
      try_replacements(repeat->times, counts);
    }
    if (Ops* nested = op.nested()) {
      for (Op& inner : *nested) simplify_op(inner);
    }
  }

  void simplify_json(Json& json) {
    // A rejected replacement moves the same buffers back, so the span stays valid.
    for (const Json& child : world::get_items(json.find("zones"))) {
      if (child.get<std::monostate>() == nullptr && try_replace(json, promote_child(json, child))) break;
    }
    const bool is_curve = json.find("rate") != nullptr || json.find("keys") != nullptr;
    if (is_curve && try_replacements(json, {Json(1), Json(5), Json(10)})) return;
    if (auto* members = json.get<Json::Object>()) remove_chunks(*members);
    if (auto* items = json.get<Json::Array>(); items != nullptr && !transcript::parse_point(json))
      remove_chunks(*items);
  }

  /// Returns `child` with the members of `combo` that only a top-level zone has.
  static Json promote_child(const Json& combo, Json child) {
    for (const char* key : {"id", "enterEvent", "exitEvent", "hysteresis", "attach"}) {
      auto* members = child.get<Json::Object>();
      if (members != nullptr && combo.find(key) != nullptr && child.find(key) == nullptr)
        members->push_back({key, *combo.find(key)});
    }
    return child;
  }

  /// Simplifies numbers that must change together, such as the positions of a player and of an anchor.
  void try_global_rewrites() {
    for (Ops& rewritten : get_global_rewrites(ops_)) {
      if (to_jsonl(rewritten).size() < to_jsonl(ops_).size() && try_replace(ops_, std::move(rewritten)))
        return;
    }
  }

  Ops ops_;
  const FailurePredicate& still_fails_;
  std::size_t op_budget_;
  std::size_t total_cost_ = 0;
  bool has_changed_ = false;
};

}  // namespace

Ops shrink(Ops ops, const FailurePredicate& still_fails, std::size_t op_budget) {
  return Shrinker(std::move(ops), still_fails, op_budget).run();
}

}  // namespace ringfence::search
