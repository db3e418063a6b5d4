-- Open77's vector: a table with x, y and z.
local Vector = {}
Vector.__index = Vector

local function vector3(x, y, z)
  return setmetatable({ x = (x or 0) * 1.0, y = (y or 0) * 1.0, z = (z or 0) * 1.0 }, Vector)
end

local function get_coordinates(operand)
  if type(operand) == "number" then return operand, operand, operand end
  return operand.x, operand.y, operand.z or 0
end

local function make_elementwise(combine)
  return function(a, b)
    local ax, ay, az = get_coordinates(a)
    local bx, by, bz = get_coordinates(b)
    return vector3(combine(ax, bx), combine(ay, by), combine(az, bz))
  end
end

Vector.__add = make_elementwise(function(a, b) return a + b end)
Vector.__sub = make_elementwise(function(a, b) return a - b end)
Vector.__mul = make_elementwise(function(a, b) return a * b end)
Vector.__div = make_elementwise(function(a, b) return a / b end)

function Vector.dot(a, b) return a.x * b.x + a.y * b.y + (a.z or 0) * (b.z or 0) end
function Vector.length(v) return math.sqrt(Vector.dot(v, v)) end
Vector.__len = Vector.length
function Vector.__unm(v) return v * -1 end
function Vector.__eq(a, b) return a.x == b.x and a.y == b.y and a.z == b.z end
function Vector.__tostring(v) return string.format("vector3(%s, %s, %s)", v.x, v.y, v.z) end

return vector3
