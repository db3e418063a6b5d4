#pragma once

#include <variant>

namespace ringfence::transcript {

/// A `std::variant` whose copy, move and destruction are compiled once, in out_of_line_variant.cpp. For the
/// dozens of op and event types, instantiating them takes several seconds in every source file.
template <class Base>
struct OutOfLineVariant : Base {
  using Variant = Base;
  using Base::Base;

  OutOfLineVariant();
  OutOfLineVariant(const OutOfLineVariant& other);
  OutOfLineVariant(OutOfLineVariant&& other) noexcept;
  OutOfLineVariant& operator=(const OutOfLineVariant& other);
  OutOfLineVariant& operator=(OutOfLineVariant&& other) noexcept;
  ~OutOfLineVariant();  // NOLINT(performance-trivially-destructible)
};

}  // namespace ringfence::transcript
