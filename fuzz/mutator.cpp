// The scenario target's mutators. They change ops rather than bytes, so that every input is well-formed.

#include "from_bytes.hpp"
#include "generate/mutate.hpp"
#include "transcript/json_writer.hpp"

namespace {

using ringfence::transcript::Ops;

Ops parse_ops(const std::uint8_t* data, std::size_t size) {
  return ringfence::fuzz::decode_scenario({reinterpret_cast<const char*>(data), size});
}

/// Writes as many complete lines as fit in `max_size` bytes, and returns their size.
std::size_t write_ops(const Ops& ops, std::uint8_t* data, std::size_t max_size) {
  const std::string text = to_jsonl(ops);
  const std::size_t size = text.rfind('\n', max_size - 1) + 1;
  return text.copy(reinterpret_cast<char*>(data), size);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  static const ringfence::generate::GeneratorOptions options{.include_stress_scenarios = false};
  const Ops ops = parse_ops(data, size);
  // Occasionally generate a new scenario, or the features that were found first would dominate the corpus.
  return write_ops(
      ops.empty() || seed % 16 == 0 ? generate_scenario(seed, options) : mutate(ops, seed, options), data,
      max_size);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second, std::size_t second_size,
                                                 std::uint8_t* out, std::size_t max_size, unsigned seed) {
  return write_ops(
      ringfence::generate::splice(parse_ops(first, first_size), parse_ops(second, second_size), seed), out,
      max_size);
}
