-- Converts an op's JSON to the values that a script's author would have written, and copies values.
local values = {}

-- `names` is separated by spaces.
function values.make_set(names)
  local set = {}
  for name in string.gmatch(names, "%S+") do set[name] = true end
  return set
end

local point_keys = values.make_set("anchor from offset origin point position size to vertex")
local string_keys = values.make_set("as enterEvent exitEvent hazard id name owner zone")
local integer_keys = values.make_set("bucket entity handle limit player times")
-- The numbers that JSON represents as strings.
values.non_finite = { inf = math.huge, ["-inf"] = -math.huge, nan = math.abs(0 / 0) }

-- Lua 5.4's integers wrap around. Up to this value, even the square of a cross product fits in one.
local max_small_integer = 10000

local function convert_number(number, key)
  local is_negative_zero = 1 / number == -math.huge
  if not math.tointeger or is_negative_zero then return number end
  local max_integer = integer_keys[key] and 2 ^ 53 or max_small_integer
  return math.abs(number) <= max_integer and math.tointeger(number) or number
end

-- Converts in place. `key` is the key of `json` in its parent, which distinguishes a point from a list.
function values.from_json(json, key)
  if type(json) == "number" then return convert_number(json, key) end
  if type(json) == "string" then return not string_keys[key] and values.non_finite[json] or json end
  if type(json) ~= "table" then return json end
  for name, member in pairs(json) do
    json[name] = values.from_json(member, key == "points" and "vertex" or name)
  end
  if point_keys[key] and (#json == 2 or #json == 3) then return { x = json[1], y = json[2], z = json[3] } end
  return json
end

-- Allocates the nested tables in a fixed order, since `pairs` visits table keys in allocation order.
function values.deep_copy(value)
  if type(value) ~= "table" then return value end
  local copy, nested_names = {}, {}
  for key, member in pairs(value) do
    copy[key] = member
    if type(member) == "table" and type(key) == "string" then table.insert(nested_names, key) end
  end
  table.sort(nested_names)
  for _, name in ipairs(nested_names) do copy[name] = values.deep_copy(value[name]) end
  for index = 1, #value do copy[index] = values.deep_copy(value[index]) end
  return copy
end

function values.is_finite(point)
  return math.abs(point.x) < math.huge and math.abs(point.y) < math.huge and math.abs(point.z) < math.huge
end

return values
