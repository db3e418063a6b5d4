#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include "ringfence/error.hpp"
#include "ringfence/hazards/hazard.hpp"

namespace ringfence {

/// The `CKHZ_Spawn` message (W1). Encoding rounds `origin` and `seed` to f32, and `duration_seconds` to f16.
struct SpawnMessage {
  /// From 1 to 65535.
  Serial serial = 1;
  /// The `HazardId` of the definition.
  std::uint8_t id = 0;
  /// The anchor's position at spawn time, in world units.
  Vec3 origin{};
  /// The value of `Hazard::seed`.
  double seed = 0;
  /// 0 if the hazard has no duration. Encoding limits it to 65504.
  double duration_seconds = 0;
};

/// The `CKHZ_Retire` message (W1), for the hazard with `serial`.
struct RetireMessage {
  Serial serial = 1;
};

/// Any message from the server to a client.
using Message = std::variant<SpawnMessage, RetireMessage>;

/// One encoded message: an id byte, a length byte and the payload (W2).
class Frame {
 public:
  /// Encodes `message`. Does not allocate or fail.
  explicit Frame(const Message& message);

  /// Returns the entire frame, as a view into this object.
  [[nodiscard]] std::span<const std::uint8_t> bytes() const;
  /// Returns the bytes after the id and the length, as a view into this object.
  [[nodiscard]] std::span<const std::uint8_t> payload() const;
  /// Returns true for a `SpawnMessage`, and false for a `RetireMessage`.
  [[nodiscard]] bool is_spawn() const;
  /// Returns the serial of the message.
  [[nodiscard]] Serial serial() const;

 private:
  std::array<std::uint8_t, 23> bytes_{};
};

/// Decodes `frame`, which must contain exactly one frame. Safe for untrusted input (W2).
/// Errors: `frame_unknown` (the id byte), `frame_truncated` or `frame_oversized` (the length byte or the byte
/// count), `frame_invalid` (serial 0, or an infinite, NaN or negative duration).
[[nodiscard]] Result<Message> decode(std::span<const std::uint8_t> frame);

/// A message that the server broadcasts to every client.
struct Packet {
  Frame frame;
  /// The instance that a spawned hazard follows, if any. It is not in `frame`: the game transmits it
  /// separately, in its own representation of object references.
  std::optional<Instance> anchor{};
};

}  // namespace ringfence
