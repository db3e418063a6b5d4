#include "transcript/out_of_line_variant.hpp"

#include "transcript/op.hpp"

namespace ringfence::transcript {

template <class Base>
OutOfLineVariant<Base>::OutOfLineVariant() = default;
template <class Base>
OutOfLineVariant<Base>::OutOfLineVariant(const OutOfLineVariant& other) = default;
template <class Base>
OutOfLineVariant<Base>::OutOfLineVariant(OutOfLineVariant&& other) noexcept = default;
template <class Base>
OutOfLineVariant<Base>& OutOfLineVariant<Base>::operator=(const OutOfLineVariant& other) = default;
template <class Base>
OutOfLineVariant<Base>& OutOfLineVariant<Base>::operator=(OutOfLineVariant&& other) noexcept = default;
template <class Base>
OutOfLineVariant<Base>::~OutOfLineVariant() = default;

template struct OutOfLineVariant<Op::Body::Variant>;
template struct OutOfLineVariant<Event::Body::Variant>;

}  // namespace ringfence::transcript
