#pragma once

#include "recorder/recording_fixture.hpp"
#include "transcript/json_writer.hpp"
#include "world/event_log.hpp"

namespace ringfence::test {

struct Recording {
  enum class Status : std::uint8_t { complete, truncated, invalid };

  Status status = Status::complete;
  transcript::Ops ops;
  std::vector<transcript::Event> events;
};

/// Reads the trace `bytes` up to the first error, and replays its ops on a `World`. Fails the test unless
/// each op causes exactly the recorded events.
inline Recording replay_trace(const std::string& bytes) {
  Recording recording;
  EventLog replayed;
  world::World world(replayed);
  try {
    std::istringstream in(bytes);
    const auto source = transcript::make_reader(in, "input.trace");
    for (transcript::Record record; source->read(record);) {
      if (const auto* op = std::get_if<transcript::Op>(&record.body)) {
        EXPECT_EQ(replayed.events.size(), recording.events.size()) << "before line " << record.line;
        world.apply(recording.ops.emplace_back(*op));
      } else {
        recording.events.push_back(std::get<transcript::Event>(record.body));
      }
    }
  } catch (const support::TruncatedTraceError&) {
    recording.status = Recording::Status::truncated;
  } catch (const support::FatalError&) {
    recording.status = Recording::Status::invalid;
  }
  // The JSON of an event preserves every bit of its numbers.
  const auto serialize_events = [](const std::vector<transcript::Event>& events) {
    std::string lines;
    for (const transcript::Event& event : events) lines += transcript::to_json(event) + "\n";
    return lines;
  };
  EXPECT_EQ(serialize_events(replayed.events), serialize_events(recording.events));
  return recording;
}

/// Records `game`, expects no error from the recorder, and returns `replay_trace` of the result.
inline Recording record_and_replay(const std::function<void(Kernel&)>& game) {
  Recorder recorder("game.trace", [](std::string_view message) { ADD_FAILURE() << message; });
  Kernel kernel(nullptr, recorder.observer());
  game(kernel);
  EXPECT_TRUE(recorder.finish());
  Recording recording = replay_trace(read_file(recorder.path()));
  EXPECT_EQ(recording.status, Recording::Status::complete);
  return recording;
}

}  // namespace ringfence::test
