#include "ringfence/hazards/band.hpp"

#include "hazards/band_intersection.hpp"
#include "ringfence/hazards/radius.hpp"

namespace ringfence {

using namespace detail;

bool in_band(Vec3 point, const Band& band) { return segment_crosses_band(point, point, band); }

bool segment_crosses_band(Vec3 from, Vec3 to, const Band& band) {
  return is_finite(from) && is_finite(to) && is_finite(band.anchor) && is_nonempty(band) &&
         intersects_band(to_z_up(from - band.anchor, band.up), to_z_up(to - band.anchor, band.up),
                         SquaredBand(band));
}

double Radius::at(double age) const {
  const double* value = constant();
  return value != nullptr ? *value : std::get<Curve>(value_)(age);
}

bool Radius::valid() const { return constant() != nullptr || std::get<Curve>(value_) != nullptr; }

}  // namespace ringfence
