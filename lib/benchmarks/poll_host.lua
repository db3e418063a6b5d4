-- A minimal host for fixtures/service.lua, so that a poll's time is almost entirely the service's.
-- The chunk takes the path of fixtures/, and returns `create_zone` and `poll_at`.
local fixtures_directory = ...
local env = setmetatable({}, { __index = _G })
local character = { attached = true, position = { x = 0.0, y = 0.0, z = 0.0 } }
local exported, resume_thread = {}, nil
local checksum = 0

env.Open77 = { character = { state = function() return character end } }
env.Wait = coroutine.yield
function env.CreateThread(body) resume_thread = coroutine.wrap(body); resume_thread() end
function env.exports(name, body) exported[name] = body end
function env.AddEventHandler() end
function env.GetInvokingResource() return "owner" end
function env.TriggerEvent(name, zone)
  checksum = checksum * 3 + zone.handle * 2 + (name == "in" and 1 or 0)
end

assert(loadfile(fixtures_directory .. "/zones.lua", "t", env))()
assert(loadfile(fixtures_directory .. "/service.lua", "t", env))()

local zone_count = 0

-- Takes a cylinder's x, y and radius, or the x and y of each vertex of a polygon. Returns the handle.
local function create_zone(...)
  local numbers = { ... }
  zone_count = zone_count + 1
  local zone = { id = "zone" .. zone_count, enterEvent = "in", exitEvent = "out" }
  if #numbers == 3 then
    zone.position, zone.radius = { x = numbers[1], y = numbers[2], z = 0 }, numbers[3]
  else
    zone.shape, zone.points = "poly", {}
    for index = 1, #numbers, 2 do
      table.insert(zone.points, { x = numbers[index], y = numbers[index + 1] })
    end
  end
  local result = exported.create(zone)
  assert(result.ok, result.error)
  return result.handle
end

-- Moves the character to (x, y) and polls once. Returns a checksum of all events so far.
local function poll_at(x, y)
  character.position.x, character.position.y = x, y
  resume_thread()
  return checksum
end

return create_zone, poll_at
