-- The server's `Open77.players`, which containsPlayer and playersIn are built on.
local import = ...
local vector3 = import("lua/vector3.lua")
local world = import("common/world.lua")

local players = {}

local max_fresh_age_ms = 2000

-- Returns the player's entry (V3), or nil for an unknown `id`.
function players.get(id)
  local player = world.players[id]
  if not player then return nil end
  local entry = { playerId = player.id, bucket = player.bucket, name = player.name }
  local reading = player.reading
  if reading then
    entry.position = vector3(reading.position.x, reading.position.y, reading.position.z)
    entry.heading, entry.speed = reading.yaw, 0
    entry.ageMs = (world.now_ns - reading.time_ns) / 1e6
    entry.fresh = entry.ageMs <= max_fresh_age_ms
  end
  return entry
end

function players.position(id)
  local entry = players.get(id)
  return entry and entry.position
end

local function matches_options(entry, options)
  return entry.position and (not options.bucket or entry.bucket == options.bucket)
    and (not options.maxAgeMs or entry.ageMs <= options.maxAgeMs)
end

function players.nearby(position, radius, options)
  options = options or {}
  local found = {}
  for id in pairs(world.players) do
    local entry = players.get(id)
    if matches_options(entry, options) then
      entry.distance = #(entry.position - position)
      if entry.distance <= (radius or math.huge) then table.insert(found, entry) end
    end
  end
  table.sort(found, function(a, b)
    if a.distance ~= b.distance then return a.distance < b.distance end
    return a.playerId < b.playerId
  end)
  while #found > math.max(options.limit or math.huge, 0) do table.remove(found) end
  return found
end

return players
