#pragma once

#include <fmt/core.h>

#include <chrono>
#include <functional>
#include <utility>

#include "cli/console.hpp"
#include "support/text.hpp"
#include "transcript/stream.hpp"

namespace ringfence::cli {

/// Shows progress on standard error: one redrawn line on a terminal, otherwise a line every 30 seconds.
class ProgressMeter {
 public:
  explicit ProgressMeter(const Console& console)
      : console_(console),
        period_(std::chrono::milliseconds(console.is_interactive ? 200 : 30'000)),
        next_update_time_(Clock::now() + period_) {}
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;
  ~ProgressMeter() { clear(); }

  /// Calls `format_line` only if an update is due.
  void update(const std::function<std::string()>& format_line) {
    const Clock::time_point now = Clock::now();
    if (now < next_update_time_) return;
    next_update_time_ = now + period_;
    clear();
    is_drawn_ = console_.is_interactive;
    console_.err << format_line() << (is_drawn_ ? "" : "\n") << std::flush;
  }

  /// Erases the line. Call it before writing anything else to the terminal.
  void clear() {
    constexpr std::string_view erase_line = "\r\x1b[K";
    if (std::exchange(is_drawn_, false)) console_.err << erase_line << std::flush;
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Console& console_;
  Clock::duration period_;
  Clock::time_point next_update_time_;
  bool is_drawn_ = false;
};

/// Wraps a source, and shows how many records have been read from it.
class ProgressSource : public transcript::Source {
 public:
  /// `source` and `meter` must outlive it. `suffix` follows the source's name in the line.
  ProgressSource(Source& source, ProgressMeter& meter, std::string suffix = "")
      : source_(source), meter_(meter), suffix_(std::move(suffix)) {}

  bool read(transcript::Record& record) override {
    constexpr std::size_t records_per_update = 4096;
    if (++record_count_ % records_per_update == 0)
      meter_.update([&] {
        return fmt::format("{}{}: {} records", support::escape_text(name()), suffix_, record_count_);
      });
    if (source_.read(record)) return true;
    meter_.clear();
    return false;
  }

  [[nodiscard]] const std::string& name() const override { return source_.name(); }
  [[nodiscard]] std::string release() const override { return source_.release(); }

 private:
  Source& source_;
  ProgressMeter& meter_;
  std::string suffix_;
  std::size_t record_count_ = 0;
};

}  // namespace ringfence::cli
