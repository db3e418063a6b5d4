-- Roblox's Vector3 is Luau's float32 vector with more members. node/interpreter.mjs unfreezes the metatable.
local properties = { Magnitude = vector.magnitude, Unit = vector.normalize }

local methods = {
  Abs = vector.abs,
  Angle = vector.angle,
  Ceil = vector.ceil,
  Cross = vector.cross,
  Dot = vector.dot,
  Floor = vector.floor,
  Max = vector.max,
  Min = vector.min,
  Sign = vector.sign,
}

function methods.Lerp(a, b, alpha)
  return a + (b - a) * alpha
end

function methods.FuzzyEq(a, b, epsilon)
  return vector.magnitude(a - b) <= (epsilon or 1e-5)
end

local metatable = getmetatable(vector.zero)
local get_coordinate = metatable.__index

function metatable.__index(self, name)
  local property = properties[name]
  return if property then property(self) else methods[name] or get_coordinate(self, name)
end

return {
  new = function(x, y, z)
    return vector.create(x or 0, y or 0, z or 0)
  end,
  zero = vector.zero,
  one = vector.one,
  xAxis = vector.create(1, 0, 0),
  yAxis = vector.create(0, 1, 0),
  zAxis = vector.create(0, 0, 1),
}
