#pragma once

#include <map>
#include <memory>
#include <string>

#include "model/kernel.hpp"
#include "model/zone_parser.hpp"

namespace ringfence::model {

struct Containment {
  bool inside;
  double distance;
  Rule rule;  ///< The most specific rule that determines `inside`.
};

/// Evaluates `query` and counts the rules it exercises. Reports `default_rule` if no geometry rule applies.
Containment test_containment(PredictionWriter& writer, const PointQuery& query, Rule default_rule);

/// Zone queries and server validation (V1 to V3). Each public function predicts its op's result or error.
class ZoneQueries {
 public:
  explicit ZoneQueries(Kernel& kernel) : kernel_(kernel), writer_(kernel.writer) {}

  void prepare(const op::ZonePrepare& query);
  void query_contains(const op::ZoneContains& query);
  void query_bounds(const op::ZoneBounds& query);
  void query_contains_player(PlayerId id, const op::ZoneContainsPlayer& query);
  void query_players_in(const op::ZonePlayersIn& query);

 private:
  enum class PositionStatus : std::uint8_t { testable, other_bucket, unknown, stale };

  /// `json` is a label or a definition. Returns null and predicts an error for an unknown label.
  std::shared_ptr<const Zone> resolve_zone(const Json& json, ZoneParser& parser);
  PositionStatus get_position_status(const Player& player, const QueryOptions& options);
  Containment test_player(const Player& player, const Zone& zone, const QueryOptions& options);
  [[nodiscard]] double get_age_ms(const Reading& reading) const;
  [[nodiscard]] Json make_player_match(const Player& player, double distance) const;

  Kernel& kernel_;
  PredictionWriter& writer_;
  std::map<std::string, std::shared_ptr<const Zone>> prepared_;
};

}  // namespace ringfence::model
