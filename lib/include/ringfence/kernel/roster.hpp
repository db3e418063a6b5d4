#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ringfence/error.hpp"
#include "ringfence/kernel/bus.hpp"
#include "ringfence/kernel/clock.hpp"
#include "ringfence/kernel/ids.hpp"
#include "ringfence/vec.hpp"

namespace ringfence {

/// The pose of a character or an entity.
struct Body {
  /// In world units. A position that is not finite counts as no position (K5).
  Vec3 position{};
  /// The rotation about the vertical axis. For zones, a positive angle rotates +X toward +Y (Z7).
  double yaw_degrees = 0;
  /// Distinguishes this body from earlier and later bodies with the same id. Never 0 in a roster.
  std::uint64_t generation = 0;
};

/// The last pose that the game reported for a player. It persists after death and despawning (V3).
struct Reading {
  Vec3 position{};
  double yaw_degrees = 0;
  /// The `Motion::speed` of that report.
  double speed = 0;
  /// The game time of that report.
  Time taken{};
};

/// The state of one connected player.
struct Player {
  /// The display name, from `Arrival::name`.
  std::string name{};
  /// The routing bucket, which `PlayerQuery::bucket` filters on.
  std::int64_t bucket = 0;
  /// Empty before the first spawn and after `Roster::despawn`. A dead character is still present.
  std::optional<Body> character{};
  /// True if the player has a character that has not been killed.
  bool alive = false;
  /// Empty if the player has never had a character, or if the last reported position was not finite.
  std::optional<Reading> reading{};
  /// Distinguishes this session from earlier and later sessions with the same id. Never 0 in a roster.
  std::uint64_t session = 0;
  /// Changes at each discontinuity in the player's path: a new character, a teleport or a `Forgive` (H15).
  std::uint64_t path_generation = 0;
  /// Internal. The index of the player's `detail::PlayerSlot`.
  std::size_t slot_index = 0;

  /// Returns the character's position, or nothing if the character is absent or dead, or its position is not
  /// finite.
  [[nodiscard]] std::optional<Vec3> living_position() const;
};

/// Hazards can follow a `part` or a `model`. Zones can follow any kind.
enum class EntityKind : std::uint8_t { part, model, other };

/// A non-player object that hazards and zones can follow.
struct Entity {
  Body body{};
  EntityKind kind = EntityKind::part;
};

/// The initial state of a player, for `Roster::join`.
struct Arrival {
  /// If set, the player starts with a living character at this position. Otherwise the player has no
  /// character.
  std::optional<Vec3> position{};
  /// The display name, which `players_in` reports.
  std::string name{};
  /// The initial `Player::bucket`.
  std::int64_t bucket = 0;
};

/// Optional arguments of `Roster::move`.
struct Motion {
  /// The new `Body::yaw_degrees`. If empty, the yaw is unchanged.
  std::optional<double> yaw_degrees{};
  /// In any unit. The library only stores it, for `players_in` to report.
  double speed = 0;
};

namespace detail {

/// One player's entry in a dense array, which is faster to iterate than the map of players.
struct PlayerSlot {
  /// The X and Y of `Player::reading`, or NaN if there is no reading.
  Vec2 position;
  PlayerId id;
  Player* player;
};

}  // namespace detail

/// The registry of players and entities, and of their positions in world units. The game updates it, and the
/// library's systems only read it.
class Roster {
 public:
  /// Internal. Use `Kernel::roster`.
  Roster(const Clock& clock, Bus& bus, const detail::Diagnostics& diagnostics);
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;

  /// Starts a session for player `id`, with the initial state `arrival`.
  /// Errors: `player_exists`.
  Result<> join(PlayerId id, Arrival arrival = {});
  /// Removes player `id`, then publishes `SessionEnd`.
  /// Errors: `player_not_found`.
  Result<> leave(PlayerId id);
  /// Reports that the character of player `id` travelled to `position`. The next sweep tests the segment from
  /// its position at the previous sweep. `motion` supplies the yaw and speed.
  /// Errors: `player_not_found`, `no_character`.
  Result<> move(PlayerId id, Vec3 position, const Motion& motion = {});
  /// Publishes `Forgive`, then sets the character of player `id` at `position`, so that no segment is tested.
  /// If a handler of that event removes or replaces the character, the call succeeds without setting the
  /// position.
  /// Errors: `player_not_found`, `no_character`.
  Result<> teleport(PlayerId id, Vec3 position);
  /// Marks the character of player `id` as dead. It leaves hazards at the next sweep, but remains a valid
  /// anchor.
  /// Errors: `player_not_found`, `no_character`.
  Result<> kill(PlayerId id);
  /// Removes the character of player `id`. The session and the reading remain.
  /// Errors: `player_not_found`, `no_character`.
  Result<> despawn(PlayerId id);
  /// Gives player `id` a new living character at `position`, replacing any existing character.
  /// Errors: `player_not_found`.
  Result<> respawn(PlayerId id, Vec3 position);
  /// Assigns player `id` to the routing bucket `bucket`.
  /// Errors: `player_not_found`.
  Result<> set_bucket(PlayerId id, std::int64_t bucket);

  /// Moves entity `id` to `position`, creating it if it does not exist. If `yaw_degrees` is empty, the yaw is
  /// unchanged, or 0 for a new entity. `kind` is used only on creation.
  void place_entity(EntityId id, Vec3 position, std::optional<double> yaw_degrees = {},
                    EntityKind kind = EntityKind::part);
  /// Removes entity `id`. Hazards that follow it retire at the next sweep.
  /// Errors: `entity_not_found`.
  Result<> destroy_entity(EntityId id);

  /// Returns all players, by id.
  [[nodiscard]] const std::map<PlayerId, Player>& players() const { return players_; }
  /// Returns player `id`, or null if there is none. The pointer is valid until the player leaves.
  [[nodiscard]] const Player* player(PlayerId id) const;
  /// Returns entity `id`, or null if there is none. The pointer is valid until the entity is destroyed.
  [[nodiscard]] const Entity* entity(EntityId id) const;
  /// Returns the body of entity `id` or the character, dead or alive, of player `id`, as selected by `of`.
  /// Returns null if there is none.
  [[nodiscard]] const Body* body(Instance::Of of, std::int64_t id) const;
  /// Returns the position of `instance`, or nothing if it was removed or replaced, or its position is not
  /// finite.
  [[nodiscard]] std::optional<Vec3> locate(const Instance& instance) const;

 private:
  friend struct detail::KernelAccess;

  struct LookupCacheEntry {
    PlayerId id = 0;
    Player* player = nullptr;
  };

  [[nodiscard]] std::size_t get_cache_index(PlayerId id) const;
  void add_cache_entry(PlayerId id, Player& player);
  /// Returns null if there is no such player.
  [[nodiscard]] Player* find_player(PlayerId id) const;
  /// These two report their errors to the observer.
  Result<Player*> find_required_player(PlayerId id);
  Result<Player*> find_player_with_character(PlayerId id);
  void create_character(Player& player, Vec3 position);
  void set_position(Player& player, Vec3 position, const Motion& motion);

  const Clock& clock_;
  Bus& bus_;
  const detail::Diagnostics& diagnostics_;
  std::map<PlayerId, Player> players_;
  std::vector<detail::PlayerSlot> slots_;
  /// A direct-mapped cache, indexed by a hash of the id. A miss falls back to `players_`.
  std::vector<LookupCacheEntry> lookup_cache_;
  /// The number of joins and leaves so far.
  std::uint64_t membership_version_ = 0;
  std::map<EntityId, Entity> entities_;
  /// The counter for sessions, body generations and path generations, so that none is 0 or used twice.
  std::uint64_t last_generation_ = 0;
  Subscription forgive_subscription_;
};

}  // namespace ringfence
