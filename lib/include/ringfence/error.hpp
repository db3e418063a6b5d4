#pragma once

#include <cstdint>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tl/expected.hpp>

// Expands `X(name)` for every error. Both the enumerators and their tokens are generated from this list.
#define RINGFENCE_ERRORS(X) \
  /* Roster */              \
  X(player_exists)          \
  X(player_not_found)       \
  X(no_character)           \
  X(entity_not_found)       \
  /* Hazards and effects */ \
  X(invalid_id)             \
  X(outer_required)         \
  X(already_defined)        \
  X(invalid_height)         \
  X(invalid_duration)       \
  X(destroyed)              \
  X(unknown_id)             \
  X(anchor_unresolved)      \
  X(serials_exhausted)      \
  X(create_required)        \
  X(invalid_tick)           \
  X(invalid_stacks)         \
  X(unknown_effect)         \
  /* Wire */                \
  X(frame_truncated)        \
  X(frame_oversized)        \
  X(frame_unknown)          \
  X(frame_invalid)          \
  /* Zone geometry */       \
  X(invalid_definition)     \
  X(unknown_shape)          \
  X(invalid_position)       \
  X(invalid_radius)         \
  X(invalid_max_height)     \
  X(max_height_unsupported) \
  X(invalid_size)           \
  X(invalid_rotation)       \
  X(invalid_points)         \
  X(too_many_points)        \
  X(degenerate_polygon)     \
  X(invalid_height_range)   \
  X(invalid_zones)          \
  X(too_many_zones)         \
  X(zone_nesting_too_deep)  \
  X(invalid_attach)         \
  X(invalid_point)          \
  X(invalid_options)        \
  X(invalid_grace)          \
  X(invalid_origin)         \
  X(origin_required)        \
  /* Zone service */        \
  X(zone_limit)             \
  X(vertex_budget)          \
  X(not_owner)              \
  X(zone_not_found)         \
  /* Server validation */   \
  X(invalid_max_age)        \
  X(invalid_limit)          \
  X(position_unknown)       \
  X(position_stale)

namespace ringfence {

/// The reason that a call failed. A failed call has changed nothing. Each function lists its errors in the
/// order in which it checks them. `invalid_definition` and `invalid_options` are for bindings that parse
/// untyped input: the library itself never returns them.
enum class Error : std::uint8_t {
#define RINGFENCE_ENUMERATOR(name) name,
  RINGFENCE_ERRORS(RINGFENCE_ENUMERATOR)
#undef RINGFENCE_ENUMERATOR
};

/// Returns the stable name of `error`, such as "invalid_radius". The string is never deallocated.
[[nodiscard]] std::string_view token(Error error);
/// Writes `token(error)` to `out`.
std::ostream& operator<<(std::ostream& out, Error error);

/// A value of type `T`, or the `Error` of a failed call.
template <class T = void>
using Result = tl::expected<T, Error>;

/// Returns the value of `result`. Intended for start-up code, where an error is a bug in the game's
/// definitions.
/// Throws std::invalid_argument, with the token as its message, if `result` contains an error.
template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::invalid_argument(std::string(token(result.error())));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// The result of a predicate that can fail: true, false or an `Error`. Unlike `Result<bool>`, it converts to
/// true only if the value is true, so `if (contains_player(...)) sell();` never sells to a player who is
/// outside.
class [[nodiscard]] Answer {
 public:
  /// Constructs a successful result.
  Answer(bool value) : result_(value) {}
  /// Constructs a failed result.
  Answer(tl::unexpected<Error> error) : result_(error) {}

  /// Returns the value, or false if the call failed.
  explicit operator bool() const { return result_.value_or(false); }
  /// Returns true if the call failed.
  [[nodiscard]] bool refused() const { return !result_.has_value(); }
  /// Returns the error. Undefined behaviour unless `refused()` is true.
  [[nodiscard]] Error error() const { return result_.error(); }

 private:
  Result<bool> result_;
};

}  // namespace ringfence
