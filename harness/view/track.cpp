#include "view/track.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ringfence::view {

std::size_t DeltaEncodedTable::add_row(std::span<const std::int64_t> row) {
  const std::size_t size_before = text_.size();
  columns_.resize(row.size());
  for (std::size_t index = 0; index < row.size(); ++index) {
    const Column previous = columns_[index];
    columns_[index] = {row[index], row[index] - previous.value};
    if (const std::int64_t second_difference = columns_[index].delta - previous.delta; second_difference != 0)
      text_ += fmt::format_int(second_difference).c_str();
    text_ += ',';
  }
  return text_.size() - size_before;
}

std::size_t Track::set_values(StepIndex step, std::span<const double> values) {
  std::size_t size = 0;
  if (!pending_row_.empty()) {
    if (std::ranges::equal(std::span(pending_row_).subspan(1), values, {}, {}, to_thousandths)) return 0;
    if (pending_row_.front() != step) size = table_.add_row(pending_row_);
  }
  pending_row_.assign(1, step);
  for (const double value : values) pending_row_.push_back(to_thousandths(value));
  return size;
}

const std::string& Track::finish_encoding() {
  table_.add_row(pending_row_);
  pending_row_.clear();
  return table_.get_text();
}

std::int64_t to_thousandths(double value) {
  constexpr double max_magnitude = 1e12;
  return std::isnan(value) ? 0 : std::llround(std::clamp(value, -max_magnitude, max_magnitude) * 1000);
}

transcript::Json to_rounded_json(double value) { return static_cast<double>(to_thousandths(value)) / 1000; }

}  // namespace ringfence::view
