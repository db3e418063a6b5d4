#include "ringfence/error.hpp"

#include <array>
#include <ostream>

namespace ringfence {

std::string_view token(Error error) {
#define RINGFENCE_TOKEN(name) std::string_view(#name),
  static constexpr std::array tokens{RINGFENCE_ERRORS(RINGFENCE_TOKEN)};
#undef RINGFENCE_TOKEN
  return tokens.at(static_cast<std::size_t>(error));
}

std::ostream& operator<<(std::ostream& out, Error error) { return out << token(error); }

}  // namespace ringfence
