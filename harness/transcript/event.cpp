#include "transcript/event.hpp"

namespace ringfence::transcript {
namespace {

consteval Family parse_family(std::string_view name) {
  std::uint8_t index = 0;
  while (get_enumerator_names(Family{}).at(index) != name.substr(0, name.find('.'))) ++index;
  return Family{index};
}

template <class T>
constexpr Family event_family = parse_family(T::kind.name);

}  // namespace

std::string_view Event::name() const {
  return std::visit([]<class T>(const T&) { return T::kind.name; }, body);
}

Family Event::family() const {
  return std::visit([]<class T>(const T&) { return event_family<T>; }, body);
}

bool Event::is_error_result() const {
  const auto* result = get<event::Result>();
  return result != nullptr && result->error.has_value();
}

}  // namespace ringfence::transcript
