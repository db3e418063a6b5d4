-- The host for --lua-zones: a geometry module, loaded as on a server.
local import = ...
local environment = import("lua/environment.lua")
local sandbox = import("common/sandbox.lua")
local values = import("common/values.lua")
local world = import("common/world.lua")

local globals = environment.new()
local players = values.deep_copy(import("lua/players.lua"))
globals.Open77.players = sandbox.track_missing_names(players, "Open77.players.")
environment.run_prelude(globals)
local zones = environment.run_zones(globals)

-- Adds the op `name`, whose result is `query(zone, op)`. It passes a copy, since `repeat` reuses the op.
local function add_query_op(name, query)
  world.declare_capabilities("ops", name)
  world.ops[name] = function(op)
    op = values.deep_copy(op)
    local zone = op.zone
    if type(zone) == "string" then
      zone = world.resolve_label("zone", zone)
      if not zone then return end
    end
    local value, token = query(zone, op)
    if value == nil then world.emit_error(token) else world.emit_result(value) end
  end
end

world.declare_capabilities("ops", "zone.prepare")
world.ops["zone.prepare"] = function(op)
  local zone, token = zones.normalize(values.deep_copy(op.zone))
  if zone then world.labels.zone[op.as] = zone else world.emit_error(token) end
end

add_query_op("zone.contains", function(zone, op) return zones.contains(zone, op.point, op.options) end)
add_query_op("zone.bounds", function(zone) return zones.bounds(zone) end)

if zones.containsPlayer then
  add_query_op("zone.containsPlayer", function(zone, op)
    return zones.containsPlayer(world.resolve_player_id(op.player), zone, op.options)
  end)
end
if zones.playersIn then
  add_query_op("zone.playersIn", function(zone, op) return zones.playersIn(zone, op.options) end)
end
if zones.containsPlayer or zones.playersIn then world.declare_capabilities("ops", world.roster_ops) end

return zones
