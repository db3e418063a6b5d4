// Queries on zones from real games, which are read from a JSONL transcript.

#include <fmt/format.h>
#include <simdjson.h>

#include <fstream>
#include <map>

#include "polygons.hpp"
#include "suites.hpp"
#include "zone_baselines.hpp"

namespace ringfence::bench {
namespace {

using simdjson::dom::element;

struct RecordedQuery {
  std::size_t zone_index;
  Vec3 point;
  double grace;
};

struct RealZones {
  std::vector<ZoneDefinition> definitions;
  std::vector<RecordedQuery> queries;
};

std::optional<double> find_number(element object, std::string_view json_pointer) {
  double number = 0;
  if (object.at_pointer(json_pointer).get(number) != simdjson::SUCCESS) return std::nullopt;
  return number;
}

Vec3 parse_vec3(element array) { return {array.at(0), array.at(1), array.at(2)}; }

ZoneDefinition parse_definition(element json) {
  ZoneDefinition zone{.shape = shape_named(json["shape"]),
                      .radius = find_number(json, "/radius").value_or(0),
                      .max_height = find_number(json, "/maxHeight"),
                      .rotation_degrees = find_number(json, "/rotation").value_or(0),
                      .min_z = find_number(json, "/minZ"),
                      .max_z = find_number(json, "/maxZ")};
  if (zone.shape == Shape::box) zone.size = parse_vec3(json["size"]);
  if (zone.shape != Shape::poly) {
    zone.position = parse_vec3(json["position"]);
    return zone;
  }
  const simdjson::dom::array vertices = json["points"];
  for (const element vertex : vertices) zone.points.push_back({vertex.at(0), vertex.at(1)});
  return zone;
}

RealZones read_real_zones(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error(path + ": cannot open the file");
  RealZones real_zones;
  std::map<std::string, std::size_t> index_by_label;
  simdjson::dom::parser parser;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with('{')) continue;
    const element json = parser.parse(line);
    std::string_view op;
    if (json["op"].get(op) != simdjson::SUCCESS) continue;
    if (op == "zone.prepare") {
      index_by_label[std::string(json["as"])] = real_zones.definitions.size();
      real_zones.definitions.push_back(parse_definition(json["zone"]));
    } else if (op == "zone.contains") {
      real_zones.queries.push_back({index_by_label.at(std::string(json["zone"])), parse_vec3(json["point"]),
                                    find_number(json, "/options/grace").value_or(0)});
    }
  }
  if (real_zones.queries.empty()) throw std::runtime_error(path + ": the file contains no zone.contains op");
  return real_zones;
}

/// A batch is a random sample of the file's queries.
Workload create_recorded_workload(const RealZones& real_zones) {
  struct Fixture {
    std::vector<Zone> zones;
    std::vector<FormulaZone> formula_zones;
    std::vector<RecordedQuery> queries;
  };
  const auto fixture = std::make_shared<Fixture>();
  for (const ZoneDefinition& definition : real_zones.definitions) {
    fixture->zones.push_back(or_throw(Zone::prepare(definition)));
    fixture->formula_zones.emplace_back(definition);
  }
  std::mt19937 rng(1);
  fixture->queries.resize(queries_per_batch);
  for (RecordedQuery& query : fixture->queries) query = real_zones.queries[rng() % real_zones.queries.size()];

  const auto query_library = [](const Fixture& data, const RecordedQuery& query) {
    return data.zones[query.zone_index].contains(query.point, {.grace = query.grace});
  };
  const auto query_formula = [](const Fixture& data, const RecordedQuery& query) {
    return data.formula_zones[query.zone_index].contains(query.point, query.grace);
  };
  return {queries_per_batch,
          {make_query_batch(fixture, query_library), make_query_batch(fixture, query_formula)}};
}

}  // namespace

void register_real_zone_benchmarks(const std::string& path) {
  using enum PointDistribution;
  constexpr double target_ratio = 2;
  const RealZones real_zones = read_real_zones(path);
  std::vector<std::vector<Vec2>> polygons;
  for (const ZoneDefinition& definition : real_zones.definitions) {
    if (definition.shape == Shape::poly) polygons.push_back(definition.points);
  }
  if (!polygons.empty()) {
    const std::string title =
        fmt::format("{} real polygons: in the bounding box, near an edge, in the bounding box with grace 2",
                    polygons.size());
    register_polygon_comparison("real/polygons", title, target_ratio, {polygons, bounding_box, 0});
    register_polygon_comparison("real/polygons", title, target_ratio, {polygons, near_edge, 0});
    register_polygon_comparison("real/polygons", title, target_ratio, {polygons, bounding_box, 2});
  }
  register_comparison({.name = "real/recorded_queries",
                       .row_title = fmt::format("All {} real zones, on the file's queries, shuffled",
                                                real_zones.definitions.size()),
                       .peer_names = {"formulas"},
                       .target_ratio = target_ratio,
                       .create_workload = [=] { return create_recorded_workload(real_zones); }});
}

}  // namespace ringfence::bench
