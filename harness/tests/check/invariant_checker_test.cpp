#include "check/invariant_checker.hpp"

#include "run_helpers.hpp"

namespace ringfence::test {
namespace {

const std::string valid_recording = R"({"op":"hazard.define","id":1,"outer":{"rate":8}}
{"op":"effect.define","effect":"burn","tick":9}
{"op":"effect.link","id":1,"effect":"burn"}
{"op":"client.define","id":1,"lifetime":1,"onRetire":"none"}
{"op":"join","player":7,"position":[0,0,0]}
{"op":"client.open","player":7,"frameRate":8}
{"t":0,"event":"Visual.Created","player":7,"visual":1,"id":1}
{"op":"zone.create","player":7,"owner":"o","zone":{"id":"z","position":[0,0,0],"radius":1,"enterEvent":"in","exitEvent":"out"}}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0],"as":"ring"}
{"t":0,"event":"Packet","name":"CKHZ_Spawn","payload":"0100010000000000000000000000000000803f0000"}
{"t":0,"event":"Hazard.Spawned","serial":1,"id":1}
{"op":"advance","seconds":0.125}
{"t":0,"event":"Visual.Acquired","player":7,"visual":1,"serial":1,"position":[0,0,0],"duration":0}
{"t":0,"event":"Client.Awake","player":7}
{"t":0.1,"event":"Zone.Enter","player":7,"name":"in","id":"z","handle":1}
{"t":0.125,"event":"Hazard.Entered","serial":1,"player":7}
{"t":0.125,"event":"Effect.Applied","player":7,"effect":"burn","stacks":1}
{"t":0.125,"event":"Effect.Tick","player":7,"effect":"burn","stacks":1}
{"t":0.125,"event":"Hook.Render","player":7,"visual":1,"seed":1,"age":0.125,"inner":0,"outer":1,"duration":0}
{"op":"hazard.stop","hazard":"ring"}
{"t":0.125,"event":"Hazard.Left","serial":1,"player":7}
{"t":0.125,"event":"Effect.Ended","player":7,"effect":"burn","reason":"hazard"}
{"t":0.125,"event":"Packet","name":"CKHZ_Retire","payload":"0100"}
{"t":0.125,"event":"Hazard.Retired","serial":1,"reason":"stop"}
{"op":"advance","seconds":5}
{"t":0.125,"event":"Visual.Released","player":7,"visual":1}
{"t":0.125,"event":"Client.Asleep","player":7}
{"op":"leave","player":7}
{"t":5.125,"event":"Visual.Destroyed","player":7,"visual":1}
)";

/// Emits the transcript's event lines as the library's events, so that every invariant applies to them.
class EventLineTarget final : public StubTarget {
  bool execute_op(const Op& /*op*/) override {
    for (check::Cursor& cursor = context->cursor; cursor.peek_event() != nullptr; cursor.skip_event())
      events->event(*cursor.peek_event()->event());
    return true;
  }
};

std::string find_broken_rule(const std::string& text) {
  EventLineTarget target;
  const RunResult result = run_jsonl(text, target, {{check::make_checker<check::InvariantChecker>()}});
  return result.findings.empty() ? format_verdict(result) : result.findings.front().check_id;
}

/// Returns the first line of `valid_recording` that contains `part`. The next three edit at that line.
std::string find_line(std::string_view part) {
  const std::size_t start = valid_recording.rfind('\n', valid_recording.find(part)) + 1;
  return valid_recording.substr(start, valid_recording.find('\n', start) + 1 - start);
}
std::string remove_line(std::string_view part, const std::string& text = valid_recording) {
  return replace_first(text, find_line(part), "");
}
std::string insert_before(std::string_view part, const std::string& line,
                          const std::string& text = valid_recording) {
  return replace_first(text, find_line(part), line + find_line(part));
}
std::string duplicate_line(std::string_view part) { return insert_before(part, find_line(part)); }

TEST(InvariantChecker, ReportsEachInvariantWhenOneEditBreaksIt) {
  ASSERT_EQ(find_broken_rule(valid_recording), "passed");
  const std::string handler = R"({"op":"on","event":"Hazard.Spawned","do":[]})"
                              "\n";
  const std::string second_join = R"({"op":"join","player":8})"
                                  "\n"
                                  R"({"t":0,"event":"Effect.Applied","player":8,"effect":"burn","stacks":1})"
                                  "\n"
                                  R"({"op":"leave","player":8})"
                                  "\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"K1",
       replace_first(valid_recording, R"(0.125,"event":"Hazard.Entered)", R"(0.05,"event":"Hazard.Entered)")},
      {"K1", replace_first(valid_recording, R"(0.1,"event":"Zone)", R"(0.2,"event":"Zone)")},
      {"H5", remove_line("CKHZ_Spawn")},
      {"H5", remove_line("Hazard.Spawned")},
      {"H5", replace_first(valid_recording, R"("serial":1,"id":1)", R"("serial":1,"id":2)")},
      {"H6", replace_first(valid_recording, R"("serial":1,"id":1)", R"("serial":0,"id":1)")},
      {"H6", duplicate_line("Hazard.Spawned")},
      {"H6", duplicate_line("CKHZ_Spawn")},
      {"H8", insert_before("hazard.spawn", handler, insert_before(R"("advance")", find_line("CKHZ_Spawn")))},
      {"H17", insert_before("hazard.stop", find_line(R"("leave")"))},
      {"H18", remove_line("Hazard.Left", remove_line("Effect.Ended"))},
      {"H18", remove_line("CKHZ_Retire")},
      {"H18", remove_line("Hazard.Retired")},
      {"H18", duplicate_line("CKHZ_Retire")},
      {"H18", insert_before(R"("seconds":5)", find_line("Hazard.Left"))},
      {"H19", duplicate_line("Hazard.Entered")},
      {"H19", duplicate_line("Hazard.Left")},
      {"H20", insert_before("hazard.stop", R"({"op":"hazard.destroy"})"
                                           "\n")},
      {"W1", replace_first(valid_recording, R"("0100"})", R"("010000"})")},
      {"S2", duplicate_line("Zone.Enter")},
      {"S2", replace_first(valid_recording, "Zone.Enter", "Zone.Exit")},
      {"C1", duplicate_line("Visual.Acquired")},
      {"C1", duplicate_line("Visual.Released")},
      {"C2", replace_first(valid_recording, R"("outer":1,)", R"("outer":1.0000000000000002,)")},
      {"C3", remove_line("Client.Asleep")},
      {"C3", remove_line("Client.Awake")},
      {"C6", remove_line("Visual.Released", remove_line("Client.Asleep"))},
      {"C10", remove_line("Visual.Destroyed")},
      {"E1", remove_line("Effect.Applied")},
      {"E2", insert_before("hazard.spawn", second_join)},
      {"E3", remove_line("Effect.Ended")},
      {"E3", insert_before("Hook.Render", find_line("Effect.Ended"))},
  };
  std::set<std::string> failed_rules;
  for (const auto& [rule, text] : cases) {
    EXPECT_EQ(find_broken_rule(text), rule) << text;
    failed_rules.insert(rule);
  }
  EXPECT_EQ(failed_rules.size(), check::invariant_rules.size());
}

}  // namespace
}  // namespace ringfence::test
