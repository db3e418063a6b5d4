#include "recorder/id_mapper.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "recorder/unsupported_call_error.hpp"
#include "transcript/json.hpp"

namespace ringfence::recorder {
namespace {

struct IdRange {
  std::int64_t first;
  std::int64_t last;
};

/// A new id splits a range of unused ids into two parts, of `smaller_count` and `larger_count` ids. Returns
/// how many of the `capacity` free substitutes to reserve for the smaller part.
///
/// One platform's ids are clustered, so the smaller part gets a substitute for each id if that is cheap, and
/// then cannot run out. Otherwise it gets a proportional share, but at least the square root of `capacity`:
/// enough for a later cluster, and so few that a long ascending sequence does not exhaust the capacity.
std::int64_t compute_share(std::int64_t capacity, std::int64_t smaller_count, std::int64_t larger_count) {
  constexpr std::int64_t cheap_divisor = 1024;
  const std::int64_t id_count = smaller_count + larger_count;
  if (id_count <= capacity || smaller_count <= capacity / cheap_divisor) return smaller_count;
  const auto total = static_cast<double>(capacity);
  const double proportional = total * (static_cast<double>(smaller_count) / static_cast<double>(id_count));
  const double minimum = std::min(std::sqrt(total), total / 2);
  return std::min(smaller_count, static_cast<std::int64_t>(std::max(proportional, minimum)));
}

}  // namespace

std::int64_t IdMapper::map_entity(EntityId id) {
  if (id >= 1 && id <= max_unmapped_id) return id;
  return entities_.try_emplace(id, max_unmapped_id + 1 + std::ssize(entities_)).first->second;
}

std::int64_t IdMapper::insert_ordered(Table& table, std::int64_t id) {
  const auto next = table.lower_bound(id);
  if (next != table.end() && next->first == id) return next->second;

  // The unused ids and substitutes between the neighbours of `id`.
  IdRange ids{max_unmapped_id, std::numeric_limits<std::int64_t>::max()};
  IdRange substitutes{max_unmapped_id + 1, transcript::max_integer};
  if (next != table.begin()) {
    ids.first = std::prev(next)->first + 1;
    substitutes.first = std::prev(next)->second + 1;
  }
  if (next != table.end()) {
    ids.last = next->first - 1;
    substitutes.last = next->second - 1;
  }
  const std::int64_t capacity = substitutes.last - substitutes.first;
  if (capacity < 0) throw UnsupportedCallError("too many player ids exceed 2^52 to preserve their order");

  const std::int64_t lower_count = id - ids.first;
  const std::int64_t higher_count = ids.last - id;
  const std::int64_t substitute = lower_count <= higher_count
                                      ? substitutes.first + compute_share(capacity, lower_count, higher_count)
                                      : substitutes.last - compute_share(capacity, higher_count, lower_count);
  return table.emplace_hint(next, id, substitute)->second;
}

}  // namespace ringfence::recorder
