#pragma once

#include <array>
#include <cstdint>

namespace ringfence::model {

/// The rules of docs/rules.md, in its order.
// clang-format off
enum class Rule : std::uint8_t {
  K1, K2, K3, K4, K5,
  H1, H2, H3, H4, H5, H6, H7, H8, H9, H10, H11, H12, H13, H14, H15, H16, H17, H18, H19, H20, H21, H22,
  H23,
  W1, W2,
  C1, C2, C3, C4, C5, C6, C7, C8, C9, C10, C11,
  E1, E2, E3,
  Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10, Z11,
  S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11, S12, S13,
  V1, V2, V3,
};
// clang-format on

inline constexpr std::size_t rule_count = static_cast<std::size_t>(Rule::V3) + 1;

/// Counts how many times each rule was exercised.
class RuleCounts {
 public:
  void count(Rule rule) { ++counts_[static_cast<std::size_t>(rule)]; }
  [[nodiscard]] std::uint64_t operator[](Rule rule) const { return counts_[static_cast<std::size_t>(rule)]; }

  RuleCounts& operator+=(const RuleCounts& other) {
    for (std::size_t index = 0; index < rule_count; ++index) counts_[index] += other.counts_[index];
    return *this;
  }

 private:
  std::array<std::uint64_t, rule_count> counts_{};
};

}  // namespace ringfence::model
