#include "ringfence/recorder.hpp"

#include <fmt/core.h>

#include <ostream>

#include "recorder/call_recorder.hpp"
#include "recorder/exclusive_file.hpp"
#include "support/text.hpp"

namespace ringfence {

using recorder::CallRecorder;

/// Forwards the library's hooks to a `CallRecorder`. An exception stops the recording, and never propagates.
class Recorder::Impl final : public Observer {
 public:
  Impl(std::filesystem::path requested_path, WarningHandler warn, RecorderOptions options)
      : path(std::move(requested_path)), warn_(std::move(warn)) {
    run_guarded([&] {
      out_.exceptions(std::ios::badbit);
      file_.open(path);
      sink_ = transcript::make_writer(out_, transcript::Encoding::trace);
      calls_.emplace(*sink_, options.flush_period);
    });
  }

  void flush() {
    forward(&CallRecorder::flush_completed_op);
    run_guarded([&] { sink_->flush(); });
  }

  bool finish() {
    forward(&CallRecorder::flush_completed_op);
    run_guarded([&] {
      sink_->finish();
      is_complete_ = true;
    });
    is_stopped_ = true;
    return is_complete_;
  }

  void on_kernel(Kernel& kernel) override { forward(&CallRecorder::on_kernel, kernel); }
  void on_call(const Call& call) override { forward(&CallRecorder::on_call, call); }
  void on_refusal(Error error) override { forward(&CallRecorder::on_error, error); }
  void on_timer() override { forward(&CallRecorder::on_timer); }
  void on_asking(const Hazard& /*hazard*/) override { forward(&CallRecorder::on_curves_begin); }
  void on_curves(const Hazard& hazard, const Radii* radii) override {
    forward(&CallRecorder::on_curves_end, hazard, radii);
  }
  void on_delivery(const Event& event) override { forward(&CallRecorder::on_delivery_begin, event); }
  void on_delivered() override { forward(&CallRecorder::on_delivery_end); }
  void on_packet(const Packet& packet) override { forward(&CallRecorder::on_packet, packet); }
  void on_exception(std::string_view what) override { forward(&CallRecorder::on_exception, what); }
  void on_warning(std::string_view message) override { forward(&CallRecorder::on_warning, message); }
  void on_return() override { forward(&CallRecorder::on_return); }
  void on_zone(PlayerId player, ZoneHandle handle, ZoneChange change) override {
    if (change == ZoneChange::created) forward(&CallRecorder::on_zone_created, player, handle);
  }

  std::filesystem::path path;

 private:
  [[gnu::always_inline]] void forward(auto hook, auto&... arguments) noexcept {
    run_guarded([&] { ((*calls_).*hook)(arguments...); });
  }

  [[gnu::always_inline]] void run_guarded(const auto& action) noexcept {
    try {
      if (!is_stopped_) action();
    } catch (const std::exception& error) {
      stop_recording(error.what());
    }
  }

  void stop_recording(const char* cause) noexcept {
    is_stopped_ = true;
    const auto ignore_exceptions = [](const auto& action) {
      try {
        action();
      } catch (...) {
        return;  // The file or the warning handler has failed, and there is no fallback for either.
      }
    };
    // Save the calls that preceded the failure, unless writing is what failed.
    ignore_exceptions([&] {
      if (!calls_ || !out_) return;
      calls_->flush_completed_op();
      sink_->flush();
    });
    ignore_exceptions([&] {
      warn_(fmt::format("{}: the recording has stopped: {}", support::escape_text(path.string()), cause));
    });
  }

  WarningHandler warn_;
  recorder::ExclusiveFileBuffer file_;
  std::ostream out_{&file_};
  std::unique_ptr<transcript::Sink> sink_;
  std::optional<CallRecorder> calls_;
  bool is_stopped_ = false;
  bool is_complete_ = false;
};

Recorder::Recorder(const std::filesystem::path& path, WarningHandler warn, RecorderOptions options)
    : impl_(std::make_unique<Impl>(path, std::move(warn), options)) {}

Recorder::~Recorder() { finish(); }

Observer* Recorder::observer() { return impl_.get(); }

const std::filesystem::path& Recorder::path() const { return impl_->path; }

void Recorder::flush() { impl_->flush(); }

bool Recorder::finish() { return impl_->finish(); }

}  // namespace ringfence
