#include "transcript/capabilities.hpp"

namespace ringfence::transcript {
namespace {

/// Omits `ignore`, which configures the checkers and not the implementation.
Capabilities::Names list_present_fields(const op::Config& config) {
  Capabilities::Names fields;
  op::Config::describe([&](std::string_view name, auto member, auto... /*range*/) {
    if (config.*member && name != "ignore") fields.emplace(name);
  });
  return fields;
}

}  // namespace

Capabilities Capabilities::all() {
  Capabilities all{.ops = {}, .events = {}, .config = list_present_fields({8, false, op::Up::y, 1})};
  find_alternative<Op::Body::Variant>([&]<class T>(std::type_identity<T>) {
    if (!Op{T{}}.is_assertion()) all.ops.emplace(T::kind.name);
    return false;
  });
  for (const std::string_view family : get_enumerator_names(Family{})) all.events.emplace(family);
  return all;
}

std::optional<std::string> Capabilities::find_unsupported_feature(const Op& op) const {
  if (const auto* settings = op.get<op::Config>()) {
    for (const std::string& field : list_present_fields(*settings)) {
      if (!ops.contains(op.name()) || !config.contains(field)) return "config." + field;
    }
    return std::nullopt;
  }
  if (!ops.contains(op.name()) && !op.is_assertion()) return std::string(op.name());
  if (const Ops* nested = op.nested()) {
    for (const Op& inner : *nested) {
      if (auto feature = find_unsupported_feature(inner)) return feature;
    }
  }
  return std::nullopt;
}

}  // namespace ringfence::transcript
