-- Deterministic `next`, `pairs` and `tostring`. Lua's key order depends on a random seed and on addresses,
-- which would make findings irreproducible. These order booleans, numbers and strings by value, and then
-- objects by allocation order.
local import = ...
local native = import("native")
local values = import("common/values.lua")

local key_order = {}

-- For each table that is being iterated: its sorted keys, with the `index` of the one that was returned last.
local iterations = setmetatable({}, { __mode = "k" })

function key_order.next(source, key)
  local keys = iterations[source]
  if key == nil or not keys or not rawequal(keys[keys.index], key) then
    if next(source) == nil then return nil end
    keys = native.get_sorted_keys(source, key)
    keys.index, iterations[source] = 0, keys
  end
  for index = keys.index + 1, #keys do
    local value = rawget(source, keys[index])
    if value ~= nil then
      keys.index = index
      return keys[index], value
    end
  end
  iterations[source] = nil
  return nil
end

function key_order.pairs(source)
  local iterator, state, key = pairs(source)
  return iterator == next and key_order.next or iterator, state, key
end

local object_types = values.make_set("function table thread")

-- Scripts use these strings as keys, so they must not contain an address either.
function key_order.tostring(value)
  local text = tostring(value)
  if not object_types[type(value)] or text ~= string.format("%s: %p", type(value), value) then return text end
  return string.format("%s: 0x%012x", type(value), native.get_allocation_index(value))
end

return key_order
