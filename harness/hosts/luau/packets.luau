-- The PacketFactory. Its packets encode the arguments of :Fire in the wire format (W1, W2).
local import = ...
local world = import("common/world.lua")

local max_float16 = 65504

local function encode_float16(number)
  if number ~= number then
    return 0x7E00
  elseif number < 0 then
    return 0x8000 + encode_float16(-number)
  elseif number == 0 then
    return 0
  end
  number = math.min(number, max_float16)
  local exponent = math.max(select(2, math.frexp(number)), -13)
  local significand = math.ldexp(number, 11 - exponent)
  local rounded = if significand % 2 == 0.5 then significand - 0.5 else math.round(significand)
  -- The leading bit of `rounded`, and any carry, add to the exponent field.
  return math.max((exponent + 13) * 1024 + rounded, 1)
end

local encoders = {}

function encoders.CKHZ_Spawn(serial, id, origin, seed, duration)
  local bytes = buffer.create(21)
  buffer.writeu16(bytes, 0, serial)
  buffer.writeu8(bytes, 2, id)
  buffer.writef32(bytes, 3, origin.X)
  buffer.writef32(bytes, 7, origin.Y)
  buffer.writef32(bytes, 11, origin.Z)
  buffer.writef32(bytes, 15, seed)
  buffer.writeu16(bytes, 19, encode_float16(duration))
  return bytes
end

function encoders.CKHZ_Retire(serial)
  local bytes = buffer.create(2)
  buffer.writeu16(bytes, 0, serial)
  return bytes
end

return function(name)
  local encode = encoders[name]
  return {
    Name = name,
    Fire = function(_, ...)
      if encode then
        world.emit({ event = "Packet", name = name, payload = encode(...) })
      end
    end,
  }
end
