#pragma once

// The binary encoding of records in the blocks of a .trace. Only binary.cpp includes cereal.

#include <memory>
#include <string>

#include "transcript/stream.hpp"

namespace ringfence::transcript {

class BinaryWriter {
 public:
  BinaryWriter();
  ~BinaryWriter();

  /// These append one record. If it has too many values, they throw `InvalidRecordError` and append nothing.
  void add(const Op& op);
  void add(const Event& event);

  [[nodiscard]] std::string_view bytes() const;
  void clear();

 private:
  class Encoder;
  std::unique_ptr<Encoder> encoder_;
};

/// Decodes untrusted input. It allocates only within limits.hpp, and accepts one encoding for each value.
class BinaryReader {
 public:
  BinaryReader();
  ~BinaryReader();

  /// Starts reading `bytes`, which are not copied.
  void open(std::string_view bytes);
  [[nodiscard]] bool is_at_end() const;
  /// Requires `!is_at_end()`. Throws `InvalidRecordError` for a bad encoding; `Validator` checks the values.
  void read(Record& record);

 private:
  class Decoder;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace ringfence::transcript
