-- The host for --lua-service: a zone service on each player's client.
local import = ...
local Client = import("lua/client.lua")
local world = import("common/world.lua")

-- Translates `TriggerEvent(name, payload)` to Zone.Enter or Zone.Exit, according to the zone's definition.
-- If `enterEvent` and `exitEvent` have the same name, the two alternate.
local function on_triggered_event(player, name, payload)
  payload = type(payload) == "table" and payload or {}
  local zone = player.zones_by_handle[payload.handle]
  if not zone or (name ~= zone.enter and name ~= zone.exit) then zone = player.zones_by_event[name] end
  if not zone then return end
  zone.inside = name == zone.enter and not (name == zone.exit and zone.inside)
  local event = zone.inside and "Zone.Enter" or "Zone.Exit"
  world.publish({ event = event, player = player.id, name = name, id = payload.id, handle = payload.handle })
end

local function register_zone_events(player, definition)
  local zone = {}
  for edge, field in pairs({ enter = "enterEvent", exit = "exitEvent" }) do
    local name = type(definition) == "table" and definition[field]
    if type(name) == "string" then zone[edge], player.zones_by_event[name] = name, zone end
  end
  return zone
end

function world.hooks.on_join(player)
  player.zones_by_handle, player.zones_by_event = {}, {}
  player.client = Client.start(player, function(...) on_triggered_event(player, ...) end)
end

-- Returns the export's result if it has `ok`. Otherwise emits an error and returns nil.
local function call_export(player, op, export, argument)
  local result = player.client:call_export(op.owner, export, argument)
  if type(result) ~= "table" then return world.emit_error() end
  if not result.ok then return world.emit_error(result.error) end
  return result
end

world.ops["zone.create"] = world.make_player_op(function(player, op)
  local zone = register_zone_events(player, op.zone)
  local result = call_export(player, op, "create", op.zone)
  if not result then return end
  if result.handle ~= nil then player.zones_by_handle[result.handle] = zone end
  world.emit_result({ handle = result.handle, id = result.id, shape = result.shape })
end)

world.ops["zone.inside"] = world.make_player_op(function(player, op)
  local result = call_export(player, op, "contains", op.handle)
  if result then world.emit_result(result.inside) end
end)

world.ops["zone.remove"] = world.make_player_op(function(player, op)
  call_export(player, op, "remove", op.handle)
end)
world.ops["zone.stopOwner"] = world.make_player_op(function(player, op)
  player.client:stop_owner(op.owner)
end)

world.declare_capabilities("ops", "on when " .. world.roster_ops .. " " .. world.entity_ops)
world.declare_capabilities("ops", "zone.create zone.remove zone.inside zone.stopOwner")
world.declare_capabilities("events", "Zone")

-- Raises an error unless the service starts and registers the required exports.
local function check_startup()
  world.ops.join({ player = 1, position = { x = 0, y = 0, z = 0 } })
  world.ops.advance({ seconds = 0 })
  local client = world.players[1].client
  for _, name in ipairs({ "create", "remove", "contains" }) do
    if not client.exports[name] then
      error(client.path .. ' must call exports("' .. name .. '", ...) during startup', 0)
    end
  end
end

return { check_startup = check_startup }
