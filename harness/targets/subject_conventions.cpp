#include "targets/subject_conventions.hpp"

#include <algorithm>
#include <sstream>

#include "check/wire_payload.hpp"
#include "transcript/field_pointers.hpp"
#include "transcript/json_writer.hpp"
#include "transcript/stream.hpp"

namespace ringfence::targets {
namespace {

using transcript::Event;
namespace event = transcript::event;

/// Returns the events of the scenario `jsonl`, or none if the subject cannot run it.
std::vector<Event> run_probe(SubjectClient& client, const std::string& jsonl) try {
  std::istringstream in(jsonl);
  const transcript::Ops ops = extract_ops(read_all(*transcript::make_reader(in, "probe")));
  for (const transcript::Op& op : ops) {
    if (client.get_capabilities().find_unsupported_feature(op)) return {};
  }
  client.reset();
  std::vector<Event> events;
  for (const transcript::Op& op : ops) {
    client.send(to_json(op));
    std::ranges::move(client.receive(0), std::back_inserter(events));
  }
  return events;
} catch (const SubjectFault&) {
  return {};  // The cases will cause the fault again, and report it.
}

/// Returns whether the subject has `point` inside a long box that is rotated by 45 degrees.
bool is_in_rotated_box(SubjectClient& client, const std::string& point) {
  const std::string box =
      R"({"id":"a","enterEvent":"in","shape":"box","position":[0,0,0],"size":[40,2,2],"rotation":45})";
  const std::string query_probe = R"({"op":"zone.contains","point":)" + point + R"(,"zone":)" + box + "}";
  for (const Event& event : run_probe(client, query_probe)) {
    const auto* result = event.get<event::Result>();
    if (result != nullptr && result->value && result->value->get<bool>() != nullptr)
      return *result->value->get<bool>();
  }
  const std::string service_probe = R"({"op":"join","player":1,"position":)" + point + "}\n" +
                                    R"({"op":"zone.create","player":1,"owner":"a","zone":)" + box + "}\n" +
                                    R"({"op":"advance","seconds":1})";
  return std::ranges::any_of(run_probe(client, service_probe),
                             [](const Event& event) { return event.get<event::ZoneEnter>() != nullptr; });
}

bool sends_big_endian(SubjectClient& client) {
  const std::string probe = R"({"op":"hazard.define","id":1,"outer":1})"
                            "\n"
                            R"({"op":"hazard.spawn","id":1,"anchor":[1,1,1]})";
  return std::ranges::any_of(run_probe(client, probe), [](const Event& event) {
    constexpr std::uint8_t high_byte_of_one = 0x3f;
    const auto* packet = event.get<event::Packet>();
    return packet != nullptr && packet->payload->size() == check::spawn_payload_size &&
           (*packet->payload)[check::origin_offset] == high_byte_of_one;
  });
}

/// Negates each nonzero member `key` of the JSON values in `fields`. Returns whether there was any.
bool negate_members(const transcript::FieldPointers& fields, std::string_view key) {
  bool has_changed = false;
  for (transcript::Json* value : fields.values) {
    transcript::Json* angle = value->find(key);
    if (angle == nullptr || angle->get<double>() == nullptr || *angle->get<double>() == 0) continue;
    *angle = -*angle->get<double>();
    has_changed = true;
  }
  return has_changed;
}

}  // namespace

Conventions detect_conventions(SubjectClient& client) {
  return {is_in_rotated_box(client, "[8,-8,0]") && !is_in_rotated_box(client, "[8,8,0]"),
          sends_big_endian(client), client.has_omitted_timestamp()};
}

bool negate_angles(transcript::Op& op) {
  bool has_changed = negate_members(collect_field_pointers(op), "rotation");
  std::visit(
      [&](auto& body) {
        if constexpr (requires { body.yaw; }) {
          if (body.yaw.value_or(0) == 0) return;
          body.yaw = -*body.yaw;
          has_changed = true;
        }
      },
      op.body);
  if (transcript::Ops* nested = op.nested()) {
    for (transcript::Op& inner : *nested) has_changed |= negate_angles(inner);
  }
  return has_changed;
}

void negate_headings(Event& event) {
  if (auto* result = std::get_if<event::Result>(&event.body); result != nullptr && result->value)
    negate_members(collect_field_pointers(*result->value), "heading");
}

}  // namespace ringfence::targets
