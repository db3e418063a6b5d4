#include "transcript/field_pointers.hpp"

namespace ringfence::transcript {
namespace {

struct PointerCollector {
  FieldPointers pointers;

  void add(auto& /*other_type*/) {}
  void add(double& number) { pointers.doubles.push_back(&number); }
  void add(PlayerRef& player) { pointers.players.push_back(&player); }
  void add(Bytes& frame) { pointers.frames.push_back(&frame); }

  void add(Point& point) {
    pointers.points.push_back(&point);
    pointers.doubles.insert(pointers.doubles.end(), {&point.x, &point.y, &point.z});
  }

  void add(std::vector<double>& numbers) {
    for (double& number : numbers) add(number);
  }

  void add(Anchor& anchor) {
    pointers.anchors.push_back(&anchor);
    std::visit([this](auto& target) { this->add(target); }, anchor);
  }

  void add(Json& json) {
    pointers.values.push_back(&json);
    if (auto* number = json.get<double>()) add(*number);
    if (auto* items = json.get<Json::Array>()) {
      for (Json& item : *items) add(item);
    }
    if (auto* members = json.get<Json::Object>()) {
      for (Json::Member& member : *members) add(member.value);
    }
  }

  template <class T>
  void add(std::optional<T>& value) {
    if (value) add(*value);
  }
};

}  // namespace

FieldPointers collect_field_pointers(Op& op) {
  PointerCollector collector;
  for_each_field(op.body, [&](std::string_view /*name*/, auto& field) { collector.add(field); });
  return std::move(collector.pointers);
}

FieldPointers collect_field_pointers(Json& json) {
  PointerCollector collector;
  collector.add(json);
  return std::move(collector.pointers);
}

bool remove_optional_field(Op& op, std::size_t index) {
  std::size_t present_count = 0;
  for_each_field(op.body, [&]<class T>(std::string_view /*name*/, T& field) {
    if constexpr (is_optional<T>) {
      if (field && present_count++ == index) field.reset();
    }
  });
  return index < present_count;
}

}  // namespace ringfence::transcript
