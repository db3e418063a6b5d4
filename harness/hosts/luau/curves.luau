-- Converts a transcript's curve to a radius function. docs/reference/transcripts.md defines the two forms.
local import = ...
local values = import("common/values.lua")

local linear_fields = values.make_set("base max min rate throwsAt")
local keyed_fields = values.make_set("throwsAt")

local function make_linear_curve(curve)
  local rate, base = curve.rate or 0, curve.base or 0
  local low, high = curve.min or -math.huge, curve.max or math.huge
  return function(age)
    local value = age * rate + base
    value = if value < low then low else value
    return if value > high then high else value
  end
end

local function is_number_pair(key)
  return type(key) == "table" and #key == 2 and type(key[1]) == "number" and type(key[2]) == "number"
end

local function is_key_list(keys)
  if type(keys) ~= "table" or #keys == 0 then
    return false
  end
  for index, key in keys do
    if not is_number_pair(key) or key[1] ~= key[1] or (index > 1 and key[1] <= keys[index - 1][1]) then
      return false
    end
  end
  return true
end

local function make_keyed_curve(keys)
  return function(age)
    for index, key in keys do
      if key[1] == age or (index == 1 and key[1] > age) then
        return key[2]
      elseif key[1] > age then
        local previous = keys[index - 1]
        return previous[2] + (key[2] - previous[2]) * ((age - previous[1]) / (key[1] - previous[1]))
      end
    end
    return keys[#keys][2]
  end
end

local function is_curve(radius)
  if type(radius) ~= "table" then
    return false
  end
  local fields = if radius.keys then keyed_fields else linear_fields
  for name, member in radius do
    if not (if name == "keys" then is_key_list(member) else fields[name] and type(member) == "number") then
      return false
    end
  end
  return true
end

-- A value that is not a well-formed curve is returned unchanged, for the module to validate.
return function(radius)
  if not is_curve(radius) then
    return radius
  end
  local evaluate = if radius.keys then make_keyed_curve(radius.keys) else make_linear_curve(radius)
  local throws_at = radius.throwsAt or math.huge
  return function(age)
    if age >= throws_at then
      error("its throwsAt has come", 0)
    end
    return evaluate(age)
  end
end
