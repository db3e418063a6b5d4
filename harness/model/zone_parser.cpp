#include "model/zone_parser.hpp"

#include <algorithm>

#include "model/portability.hpp"

namespace ringfence::model {
namespace {

constexpr double max_radius = 2000;
constexpr double max_cylinder_height = 2000;
constexpr double max_size = 4000;
constexpr double max_grace = 2000;
constexpr double min_area = 1e-6;
constexpr double default_max_height = 6;
constexpr std::size_t min_vertices = 3;
constexpr std::size_t max_vertices = 512;
constexpr std::size_t max_children = 64;
constexpr int max_depth = 4;

// In these converters, a null `json` is a missing field. A missing or invalid field gives null or nullopt.

template <class T>
const T* get_if(const Json* json) {
  return json != nullptr ? json->get<T>() : nullptr;
}

std::optional<double> to_finite_number(const Json* json) {
  const auto number = json != nullptr ? json->number() : std::nullopt;
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<Point> to_finite_point(const Json* json) {
  const auto point = json != nullptr ? transcript::parse_point(*json) : std::nullopt;
  return point && is_finite(*point) ? point : std::nullopt;
}

std::optional<Point> to_vertex(const Json& json) {
  const auto* items = json.get<Json::Array>();
  if (items != nullptr && items->size() != 2 && items->size() != 3) return std::nullopt;
  const auto x = to_finite_number(items != nullptr ? &items->at(0) : json.find("x"));
  const auto y = to_finite_number(items != nullptr ? &items->at(1) : json.find("y"));
  return x && y ? std::optional(Point{*x, *y, 0}) : std::nullopt;
}

std::optional<Shape> to_shape(const Json* json) {
  if (json == nullptr) return Shape::cylinder;
  const auto* text = json->get<std::string>();
  const std::string_view name = text != nullptr ? *text : std::string_view();
  if (name == "cylinder" || name == "circle") return Shape::cylinder;
  if (name == "sphere") return Shape::sphere;
  if (name == "box") return Shape::box;
  if (name == "poly" || name == "polygon") return Shape::poly;
  if (name == "combo" || name == "combination" || name == "multi") return Shape::combo;
  return std::nullopt;
}

std::optional<Attachment> to_attachment(const Json& json) {
  Attachment attachment;
  if (const Json* entity = json.find("entity")) {
    attachment.entity = entity->integer();
    if (attachment.entity.value_or(-1) < 0) return std::nullopt;
  }
  if (const Json* player = json.find("player")) {
    attachment.player = player->integer();
    if (!attachment.player) return std::nullopt;
  }
  if (const Json* offset = json.find("offset")) {
    const auto point = to_finite_point(offset);
    if (!point) return std::nullopt;
    attachment.offset = *point;
  }
  if (const Json* follows = json.find("followHeading")) {
    if (follows->get<bool>() == nullptr) return std::nullopt;
    attachment.follows_heading = *follows->get<bool>();
  }
  return attachment.entity || attachment.player ? std::optional(attachment) : std::nullopt;
}

const Json* find_field(const std::optional<Json>& json, std::string_view key) {
  return json ? json->find(key) : nullptr;
}

bool is_valid_length(double value, double max) { return value > 0 && value <= max; }

/// Returns the rule that specifies the order of the checks that `check` requires.
Rule get_ordering_rule(Rule check) {
  if (check == Rule::V1 || check == Rule::V3) return Rule::V3;
  return check == Rule::S1 ? Rule::S1 : Rule::Z11;
}

}  // namespace

void ZoneParser::add_error(std::string_view token, Rule rule) {
  if (first_error_.empty()) {
    first_error_ = token;
    first_error_rule_ = rule;
  } else if (token != first_error_ && !ordering_rule_) {
    ordering_rule_ = get_ordering_rule(rule);
  }
}

bool ZoneParser::predict_first_error() {
  if (first_error_.empty()) return false;
  if (ordering_rule_) writer_.count_implementation_defined(*ordering_rule_);
  // The original systems do not validate `bucket`, `maxAgeMs` or `limit`, so a subject may accept any value.
  if (first_error_rule_ == Rule::V3) writer_.mark_implementation_defined(Rule::V3);
  writer_.count_rule(first_error_rule_);
  writer_.predict_error(first_error_, first_error_rule_);
  return true;
}

auto ZoneParser::parse_optional(const Json* field, auto convert, std::string_view token) {
  const auto value = convert(field);
  if (field != nullptr && !value) add_error(token);
  return value;
}

Zone ZoneParser::parse_zone(const Json& json) {
  Zone zone = parse_definition(json, 0);
  if (combo_depth_ == max_depth) writer_.count_implementation_defined(Rule::Z10);
  return zone;
}

Zone ZoneParser::parse_definition(const Json& json, int parent_depth) {
  Zone zone;
  // Lua does not distinguish an array from an object.
  if (json.get<Json::Array>() != nullptr) writer_.mark_implementation_defined(Rule::Z11);
  const auto shape = to_shape(json.find("shape"));
  if (json.get<Json::Object>() == nullptr || !shape) {
    add_error(shape ? "invalid_definition" : "unknown_shape");
    return zone;
  }
  zone.shape = *shape;
  parse_transform(json, zone);
  if (zone.is_round()) {
    parse_round(json, zone);
  } else if (zone.shape == Shape::box) {
    parse_box(json, zone);
  } else if (zone.shape == Shape::poly) {
    parse_vertices(json, zone);
    parse_height_range(json, zone);
  } else {
    parse_children(json, zone, parent_depth + 1);
  }
  if (const Json* attach = json.find("attach")) parse_attachment(*attach, zone, parent_depth > 0);
  zone.vertex_count = zone.vertices.size();
  for (const Zone& child : zone.children) zone.vertex_count += child.vertex_count;
  if (first_error_.empty()) zone.bounds = compute_bounds(zone);
  return zone;
}

void ZoneParser::parse_transform(const Json& json, Zone& zone) {
  const Json* position = json.find("position");
  const bool needs_position = zone.is_round() || zone.shape == Shape::box;
  zone.position = to_finite_point(position);
  if (!zone.position && (position != nullptr || needs_position)) add_error("invalid_position");

  const Json* rotation = json.find("rotation");
  if (const auto degrees = to_finite_number(rotation)) {
    zone.rotation = *degrees;
  } else if (rotation != nullptr && zone.declares_rotation()) {
    add_error("invalid_rotation");
  } else if (rotation != nullptr) {
    writer_.count_rule(Rule::Z7);
    writer_.mark_implementation_defined(Rule::Z11);
  }
}

void ZoneParser::parse_round(const Json& json, Zone& zone) {
  zone.radius = to_finite_number(json.find("radius")).value_or(0);
  if (!is_valid_length(zone.radius, max_radius)) add_error("invalid_radius");

  const Json* max_height = json.find("maxHeight");
  if (zone.shape == Shape::sphere) {
    if (max_height != nullptr) add_error("max_height_unsupported");
    return;
  }
  zone.max_height = max_height != nullptr ? to_finite_number(max_height).value_or(0) : default_max_height;
  if (!is_valid_length(zone.max_height, max_cylinder_height)) add_error("invalid_max_height");
}

void ZoneParser::parse_box(const Json& json, Zone& zone) {
  zone.size = to_finite_point(json.find("size")).value_or(Point{});
  for (const double side : {zone.size.x, zone.size.y, zone.size.z}) {
    if (!is_valid_length(side, max_size)) add_error("invalid_size");
  }
}

void ZoneParser::parse_vertices(const Json& json, Zone& zone) {
  const auto* points = get_if<Json::Array>(json.find("points"));
  if (points == nullptr || points->size() < min_vertices) {
    add_error("invalid_points");
    return;
  }
  if (points->size() > max_vertices) add_error("too_many_points");
  zone.vertices.reserve(points->size());
  for (const Json& point : *points) {
    const auto vertex = to_vertex(point);
    if (!vertex) {
      add_error("invalid_points");
      return;
    }
    zone.vertices.push_back(*vertex);
  }
  if (points->size() > max_vertices) return;

  if (are_equal(zone.vertices.front(), zone.vertices.back())) writer_.count_rule(Rule::Z11);
  const double area = compute_area(zone.vertices);
  portability::check_area(writer_, zone.vertices, area, min_area);
  if (!std::isfinite(area) || area < min_area) add_error("degenerate_polygon");
}

void ZoneParser::parse_height_range(const Json& json, Zone& zone) {
  zone.min_z = parse_optional(json.find("minZ"), to_finite_number, "invalid_height_range");
  zone.max_z = parse_optional(json.find("maxZ"), to_finite_number, "invalid_height_range");
  if (zone.min_z && zone.max_z && *zone.min_z > *zone.max_z) add_error("invalid_height_range");
}

void ZoneParser::parse_children(const Json& json, Zone& zone, int depth) {
  combo_depth_ = std::max(combo_depth_, depth);
  if (depth > max_depth) add_error("zone_nesting_too_deep");
  const auto* children = get_if<Json::Array>(json.find("zones"));
  if (children == nullptr || children->empty()) {
    add_error("invalid_zones");
    return;
  }
  if (children->size() > max_children) add_error("too_many_zones");
  if (depth > max_depth) return;
  for (const Json& child : *children) zone.children.push_back(parse_definition(child, depth));
}

void ZoneParser::parse_attachment(const Json& json, Zone& zone, bool is_child) {
  zone.attachment = to_attachment(json);
  if (is_child || (json.find("entity") != nullptr && json.find("player") != nullptr))
    writer_.count_implementation_defined(Rule::Z11);
  if (is_child || !zone.attachment) add_error("invalid_attach");
}

Point ZoneParser::parse_point(const Json& json) {
  return parse_optional(&json, to_finite_point, "invalid_point").value_or(Point{});
}

QueryOptions ZoneParser::parse_options(const std::optional<Json>& json, const Zone& zone) {
  QueryOptions options;
  if (json && json->get<Json::Object>() == nullptr) {
    if (json->get<Json::Array>() != nullptr) writer_.mark_implementation_defined(Rule::Z11);
    add_error("invalid_options");
    return options;
  }
  if (const Json* grace = find_field(json, "grace")) {
    options.grace = to_finite_number(grace).value_or(-1);
    if (options.grace < 0 || options.grace > max_grace) add_error("invalid_grace");
  }
  const Json* origin = find_field(json, "origin");
  options.transform = {parse_optional(origin, to_finite_point, "invalid_origin"),
                       parse_optional(find_field(json, "rotation"), to_finite_number, "invalid_rotation")};
  if (zone.attachment && origin == nullptr) add_error("origin_required", Rule::Z6);
  return options;
}

QueryOptions ZoneParser::parse_server_options(const std::optional<Json>& json, const Zone& zone) {
  const Json* bucket = find_field(json, "bucket");
  const bool* flag = get_if<bool>(bucket);
  const bool all_buckets = bucket == nullptr || (flag != nullptr && !*flag);
  if (!all_buckets && !bucket->number()) add_error("invalid_options", Rule::V3);

  QueryOptions options = parse_options(json, zone);
  if (!all_buckets) options.bucket = bucket->number();
  if (const Json* max_age = find_field(json, "maxAgeMs")) {
    options.max_age_ms = to_finite_number(max_age);
    if (options.max_age_ms.value_or(-1) < 0) add_error("invalid_max_age", Rule::V3);
  }
  if (const Json* limit = find_field(json, "limit")) {
    const double count = limit->number().value_or(0);
    if (std::isfinite(count) && std::floor(count) == count)
      options.limit = static_cast<std::int64_t>(std::clamp(count, 0.0, 0x1p53));
    if (options.limit.value_or(0) < 1) add_error("invalid_limit", Rule::V3);
  }
  return options;
}

}  // namespace ringfence::model
