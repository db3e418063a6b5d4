#pragma once

#include "recorder/op_buffer.hpp"
#include "ringfence/kernel/kernel.hpp"

namespace ringfence::recorder {

/// Records one `Kernel::advance` or `Kernel::jump` as one or more `advance` ops, called segments. A segment
/// ends where a game's job calls the library, so that the call is a top-level op, and where the op would
/// otherwise become too large or inexact.
class AdvanceSplitter {
 public:
  AdvanceSplitter(OpBuffer& buffer, Kernel& kernel, bool is_stall);

  /// Counts a job of the library. May first end the segment at the previous job.
  void on_job_begin();
  /// Ends the segment at the kernel's current time, with an `advance.hold` if jobs are still due.
  void split_at_now();

 private:
  void begin_segment();
  void split_at_last_job();
  void end_segment(Time end);

  OpBuffer& buffer_;
  Kernel& kernel_;
  bool is_stall_;
  /// Null between two segments.
  op::Advance* segment_ = nullptr;
  std::size_t job_count_ = 0;
  Time last_job_time_{};
  std::int64_t last_instant_job_count_ = 0;
};

}  // namespace ringfence::recorder
