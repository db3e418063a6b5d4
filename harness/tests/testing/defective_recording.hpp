#pragma once

#include <string>

namespace ringfence::test {

/// Returns a recording from a defective library, with a different first serial and no `Hazard.Left`.
inline std::string make_defective_recording() {
  const auto format_spawn_events = [](const std::string& serial, const std::string& seed) {
    const std::string payload = "0" + serial + "0001" + std::string(24, '0') + seed + "0000";
    return R"({"t":0,"event":"Packet","name":"CKHZ_Spawn","payload":")" + payload + "\"}\n" +
           R"({"t":0,"event":"Hazard.Spawned","serial":)" + serial + ",\"id\":1}\n";
  };
  return R"({"op":"hazard.define","id":1,"outer":5}
{"op":"join","player":7,"position":[0,0,0]}
{"op":"hazard.spawn","id":1,"anchor":[0,0,0],"as":"a"}
)" + format_spawn_events("3", "00004040") +
         R"({"op":"hazard.sweep"}
{"t":0,"event":"Hazard.Entered","serial":3,"player":7}
{"op":"hazard.stop","hazard":"a"}
{"t":0,"event":"Packet","name":"CKHZ_Retire","payload":"0300"}
{"t":0,"event":"Hazard.Retired","serial":3,"reason":"stop"}
)";
}

}  // namespace ringfence::test
