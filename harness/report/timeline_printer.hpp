#pragma once

#include <ostream>

#include "report/result_format.hpp"
#include "transcript/json_writer.hpp"
#include "transcript/stream.hpp"
#include "world/op_duration.hpp"

namespace ringfence::report {

/// Prints each op at its virtual time, with its events indented beneath it.
class TimelinePrinter final : public transcript::Sink {
 public:
  explicit TimelinePrinter(std::ostream& out) : out_(out) {}

  void op(const transcript::Op& op) override {
    out_ << format_timestamp(to_seconds(now_)).append("  ").append(format_summary(op)).append("\n");
    now_ += world::get_duration(op);
  }

  void event(const transcript::Event& event) override {
    out_ << format_timestamp(*event.t).append("    > ").append(format_summary(event)).append("\n");
  }

 private:
  std::ostream& out_;
  Time now_{0};
};

}  // namespace ringfence::report
