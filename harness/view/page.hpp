#pragma once

#include "view/timeline_data.hpp"
#include "view/view_input.hpp"

namespace ringfence::view {

struct PageOptions {
  /// Without `from`, a transcript that exceeds `max_byte_count` is displayed around its first finding.
  std::optional<Time> from{};
  Time to = never;
  std::size_t max_byte_count = Window().max_byte_count;
};

struct Page {
  std::string html;
  /// If the page displays only part of the transcript, a sentence that gives the time range.
  std::optional<std::string> window_notice;
};

/// Returns a self-contained page. Throws `FatalError` if an op is invalid or the window starts past the end.
[[nodiscard]] Page render_page(const ViewInput& input, const PageOptions& options = {});

}  // namespace ringfence::view
