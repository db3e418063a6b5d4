#pragma once

#include <string>
#include <string_view>

namespace ringfence::test {

/// Returns a Lua config file that returns one table with `fields`, which may use the file's locals.
inline std::string make_config(std::string_view fields) {
  return R"(
    local centre, cube = vec3(1, 2, 3), vec3(9, 9, 9)
    local square = {vec2(0, 0), vec2(9, 0), vec2(9, 9), vec2(0, 9)}
    local function make_list(count, make) local list = {} for i = 1, count do list[i] = make(i) end return list end
    local function make_ring(count) return make_list(count, function(i) return vec2(i, i * i) end) end
    local function make_disc() return {position = centre, radius = 1} end
    local function make_combo(child) return {shape = "combo", zones = {child}} end
    return {)" +
         std::string(fields) + "}";
}

/// Returns fields with 256 zones and 4,096 polygon vertices, which are exactly a client's limits.
inline std::string make_fields_at_limits() {
  return "make_list(248, make_disc), make_list(8, function() return {shape = 'poly', points = "
         "make_ring(512)} end)";
}

/// Returns fields with 257 zones and 4,100 polygon vertices.
inline std::string make_fields_over_limits() {
  return make_fields_at_limits() + ", make_combo({shape = 'poly', points = square})";
}

}  // namespace ringfence::test
