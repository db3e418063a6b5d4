#include "from_bytes.hpp"

#include <bit>
#include <sstream>
#include <utility>

#include "generate/boundary_sampler.hpp"
#include "generate/zone_generator.hpp"
#include "support/errors.hpp"
#include "transcript/stream.hpp"
#include "world/conversions.hpp"

namespace ringfence::fuzz {
namespace {

using namespace transcript;
using generate::set_member;

/// Consumes values from the front of the input. Past its end, every byte is 0.
class ByteConsumer {
 public:
  explicit ByteConsumer(std::string_view input) : remaining_(input) {}

  [[nodiscard]] bool empty() const { return remaining_.empty(); }

  std::uint8_t consume_byte() {
    if (remaining_.empty()) return 0;
    const auto first = static_cast<std::uint8_t>(remaining_.front());
    remaining_.remove_prefix(1);
    return first;
  }

  /// Usually returns a small multiple of 1/2, so that boundaries coincide, and otherwise an arbitrary double.
  double consume_number() {
    const std::uint8_t first = consume_byte();
    if (first < 240) return (first < 160 ? first : 159 - first) / 2.0;
    std::uint64_t bits = 0;
    for (int count = 0; count < 8; ++count) bits = bits << 8 | consume_byte();
    return std::bit_cast<double>(bits);
  }

  Json consume_point() { return Json::Array{consume_number(), consume_number(), consume_number()}; }

 private:
  std::string_view remaining_;
};

Json consume_zone(ByteConsumer& bytes, int depth) {
  constexpr std::array shapes{"cylinder", "sphere", "box", "poly", "poly", "combo"};
  const std::string_view shape = shapes.at(bytes.consume_byte() % (depth < 6 ? 6U : 5U));
  const std::uint8_t field_mask = bytes.consume_byte();
  Json::Object zone{{"shape", std::string(shape)}};
  if (shape == "poly" || shape == "combo") {
    Json::Array items;
    for (int count = bytes.consume_byte() % 32; count > 0 && !bytes.empty(); --count) {
      items.push_back(shape == "poly" ? Json(Json::Array{bytes.consume_number(), bytes.consume_number()})
                                      : consume_zone(bytes, depth + 1));
    }
    set_member(zone, shape == "poly" ? "points" : "zones", std::move(items));
    if ((field_mask & 16) != 0) set_member(zone, "position", bytes.consume_point());
  } else {
    set_member(zone, "position", bytes.consume_point());
    set_member(zone, shape == "box" ? "size" : "radius",
               shape == "box" ? bytes.consume_point() : Json(bytes.consume_number()));
  }
  unsigned bit = 1;
  for (const char* key : {"rotation", "minZ", "maxZ", "maxHeight"}) {
    if ((field_mask & std::exchange(bit, bit * 2)) != 0) set_member(zone, key, bytes.consume_number());
  }
  return zone;
}

}  // namespace

Ops decode_scenario(std::string_view input) {
  std::istringstream in{std::string(input)};
  Ops ops;
  try {
    const auto source = make_reader(in, "input");
    for (Record record; source->read(record);) {
      if (record.op() != nullptr && !record.op()->is_assertion())
        ops.push_back(std::move(std::get<Op>(record.body)));
    }
  } catch (const support::FatalError&) {
    return {};
  }
  return ops;
}

Ops decode_geometry(std::string_view input) {
  ByteConsumer bytes(input);
  const Json zone = consume_zone(bytes, 0);
  const ZoneDefinition definition = world::to_watched_zone(zone).geometry;
  const bool is_valid = Zone::prepare(definition).has_value();
  Ops ops{{op::ZonePrepare{"zone", zone}}, {op::ZoneBounds{"zone"}}};
  while (is_valid && !bytes.empty()) {
    const std::uint8_t flags = bytes.consume_byte();
    const double grace = (flags & 1) != 0 ? bytes.consume_number() : 0;
    Json::Object options{{"grace", grace}};
    if ((flags & 2) != 0) set_member(options, "origin", bytes.consume_point());
    if ((flags & 4) != 0) set_member(options, "rotation", bytes.consume_number());
    generate::Rng rng(bytes.consume_byte());
    const Json point =
        (flags & 8) != 0
            ? bytes.consume_point()
            : make_point_json(generate::BoundarySampler(rng, true).sample_zone(definition, {grace}), rng);
    ops.push_back({op::ZoneContains{"zone", point, std::move(options)}});
  }
  return ops;
}

Ops decode_wire(std::string_view input) {
  ByteConsumer bytes(input);
  const PlayerRef player{1};
  Ops ops{{op::Join{player, Point{}}}, {op::ClientOpen{player, 4}}};
  for (const int id : {0, 1}) {
    const std::uint8_t hook_bits = bytes.consume_byte();
    const auto get_hook = [&](int shift) { return static_cast<op::Hook>((hook_bits >> shift) % 3); };
    ops.push_back(
        {op::HazardDefine{.id = id, .outer = Json::Object{{"rate", 1}, {"throwsAt", hook_bits % 16}}}});
    ops.push_back({op::ClientDefine{id, static_cast<op::VisualKind>(id), 1, hook_bits % 2 * 0.5, get_hook(1),
                                    get_hook(3), get_hook(5)}});
  }
  while (!bytes.empty()) {
    const std::uint8_t choice = bytes.consume_byte();
    if (choice >= 192) {
      ops.push_back({op::Advance{choice % 8 * 0.25}});
      continue;
    }
    op::ClientReceive receive{player};
    if ((choice & 32) != 0) receive.anchor = player;
    for (int count = choice % 32; count > 0; --count) receive.frame.push_back(bytes.consume_byte());
    ops.push_back({std::move(receive)});
  }
  ops.push_back({op::ClientDestroy{player}});
  return ops;
}

}  // namespace ringfence::fuzz
