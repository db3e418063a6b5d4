#include "ringfence/kernel/kernel.hpp"

#include <exception>

namespace ringfence {
namespace {

std::string describe_current_exception() {
  try {
    throw;
  } catch (const std::exception& exception) {
    return exception.what();
  } catch (...) {
    return "something that is not a std::exception";
  }
}

}  // namespace

tl::unexpected<Error> detail::Diagnostics::report_error(Error error) const {
  if (observer_ != nullptr) observer_->on_refusal(error);
  return tl::unexpected(error);
}

void detail::Diagnostics::report_exception(std::string_view source_name) const {
  const std::string what = describe_current_exception();
  if (observer_ != nullptr) observer_->on_exception(what);
  const std::string message = std::string(source_name) + " threw: " + what;
  if (observer_ != nullptr) observer_->on_warning(message);
  try {
    warn_(message);
  } catch (...) {
    notify_call_end();  // The warning handler threw or is empty, so the failure cannot be reported.
    return;
  }
  notify_call_end();
}

Kernel::Kernel(WarningHandler warn, Observer* observer)
    : diagnostics_(std::move(warn), observer),
      bus_(diagnostics_),
      scheduler_(clock_, diagnostics_),
      roster_(clock_, bus_, diagnostics_) {
  if (observer != nullptr) observer->on_kernel(*this);
}

std::size_t Kernel::advance(Duration duration) { return scheduler_.run_due_jobs(duration, false, SIZE_MAX); }

std::size_t Kernel::jump(Duration duration, std::size_t max_jobs) {
  return scheduler_.run_due_jobs(duration, true, max_jobs);
}

}  // namespace ringfence
