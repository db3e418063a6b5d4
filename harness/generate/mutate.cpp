#include "generate/mutate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "generate/setup_prefix.hpp"
#include "transcript/validator.hpp"

namespace ringfence::generate {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

double pick_extreme_number(double value, Rng& rng) {
  return rng.pick({nan, nan, infinity, -infinity, 1.7e308, -1.7e308, 1e160, 1e-200, -0.0, 0.0, -value,
                   value + 0.5, std::nextafter(value, infinity)});
}

void corrupt_json(Json& value, Rng& rng) {
  auto* members = value.get<Json::Object>();
  auto* items = value.get<Json::Array>();
  if (value.number() && rng.next_bool(0.7)) {
    value = pick_extreme_number(*value.number(), rng);
  } else if (members != nullptr && !members->empty() && rng.next_bool(0.6)) {
    members->erase(members->begin() + static_cast<std::ptrdiff_t>(rng.next_index(members->size())));
  } else if (items != nullptr && !items->empty() && rng.next_bool(0.6)) {
    items->resize(items->size() + rng.pick<std::size_t>({0, 2}) - 1, 0);
  } else {
    value = rng.pick<Json>({true, false, "", "7", 7, Json::Array{}, Json::Object{}});
  }
}

Ops::iterator pick_insertion_point(Ops& ops, Rng& rng) {
  return ops.begin() + static_cast<std::ptrdiff_t>(rng.next_index(ops.size() + 1));
}

/// Inserts generated steps that target the state built by the ops before `position`.
void insert_steps(Ops& ops, Ops::iterator position, int step_count, Rng& rng,
                  const GeneratorOptions& options) {
  Generator generator(rng.next_bits(), options);
  std::for_each(ops.begin(), position, [&](const Op& op) { generator.observe(op); });
  Ops new_ops;
  for (; step_count > 0; --step_count) generator.append_step(new_ops);
  ops.insert(position, std::move_iterator(new_ops.begin()), std::move_iterator(new_ops.end()));
}

void apply_mutation(Ops& ops, Rng& rng, const GeneratorOptions& options) {
  const auto position = pick_insertion_point(ops, rng);
  if (position == ops.end() || rng.next_bool(0.45)) {
    insert_steps(ops, position, rng.next_int(1, 4), rng, options);
    return;
  }
  switch (rng.next_index(5)) {
    case 0:
      ops.erase(position, position + std::min<std::ptrdiff_t>(rng.next_int(1, 4), ops.end() - position));
      break;
    case 1:
      ops.insert(pick_insertion_point(ops, rng), Op(*position));
      break;
    case 2:
      std::swap(*position, rng.pick_element(ops));
      break;
    case 3:
      if (!remove_optional_field(*position, rng.next_index(3))) ops.erase(position);
      break;
    default:
      if (!options.portable) inject_invalid_value(*position, rng);
  }
}

}  // namespace

void inject_invalid_value(Op& op, Rng& rng) {
  const std::string_view name = op.name();
  if (name == "config" || name == "advance" || name == "client.open" || op.nested() != nullptr) return;
  Op corrupted = op;
  const FieldPointers fields = collect_field_pointers(corrupted);
  if (!fields.values.empty()) {
    // A uniform choice would nearly always select one of a polygon's coordinates.
    auto* members = fields.values.front()->get<Json::Object>();
    const bool use_top_level_member = members != nullptr && !members->empty() && rng.next_bool(0.4);
    corrupt_json(use_top_level_member ? rng.pick_element(*members).value : *rng.pick_element(fields.values),
                 rng);
  } else if (!fields.frames.empty() && !fields.frames.front()->empty()) {
    const auto byte = static_cast<std::uint8_t>(rng.next_bits());
    rng.pick_element(*fields.frames.front()) = byte;
  } else if (!fields.doubles.empty()) {
    double& real = *rng.pick_element(fields.doubles);
    real = pick_extreme_number(real, rng);
  }
  if (transcript::is_well_formed({corrupted})) op = std::move(corrupted);
}

Ops mutate(const Ops& ops, std::uint64_t seed, const GeneratorOptions& options) {
  Rng rng(seed);
  for (;;) {
    Ops mutant = ops;
    do {
      apply_mutation(mutant, rng, options);
    } while (rng.next_bool(0.4));
    if (transcript::is_well_formed(mutant)) return mutant;
  }
}

Ops splice(const Ops& first, const Ops& second, std::uint64_t seed) {
  Rng rng(seed);
  Ops spliced = first;
  spliced.erase(pick_insertion_point(spliced, rng), spliced.end());
  const auto suffix_start = static_cast<std::ptrdiff_t>(rng.next_index(second.size() + 1));
  spliced.insert(spliced.end(), second.begin() + suffix_start, second.end());
  return transcript::is_well_formed(spliced) ? spliced : first;
}

Ops generate_around(const Ops& base, std::uint64_t seed, const GeneratorOptions& options) {
  constexpr std::size_t max_history_size = 300;
  Rng rng(seed);
  // The ops in [history_start, history_end) are copied, and those before them are reduced to their setup.
  const std::size_t history_end = rng.next_bool(0.5) ? base.size() : rng.next_index(base.size() + 1);
  const std::size_t history_start =
      rng.next_bool(0.5) ? history_end : history_end - std::min(history_end, max_history_size);
  Ops ops = replace_prefix_with_setup(std::span(base).first(history_end), history_start);
  if (rng.next_bool(0.3)) ops = mutate(ops, rng.next_bits(), options);
  const std::size_t original_size = ops.size();
  insert_steps(ops, ops.end(), rng.next_int(6, 30), rng, options);
  if (!transcript::is_well_formed(ops)) ops.resize(original_size);
  return ops;
}

}  // namespace ringfence::generate
