-- The host for --luau-hazards: a server's Hazards module.
local import = ...
local instances = import("luau/instances.luau")
local to_radius = import("luau/curves.luau")
local run_file = import("luau/environment.luau")
local sandbox = import("common/sandbox.lua")
local recorded = import("common/recorded_callbacks.lua")
local world = import("common/world.lua")

local kernel = import("luau/kernel.luau")
local packet_factory = import("luau/packets.luau")
local ops, to_vector = world.ops, instances.to_vector

run_file("prelude")
local Hazards = run_file("subject")
if type(Hazards) ~= "table" or type(Hazards.attach) ~= "function" then
  error("the --luau-hazards file must return a table with the function `attach`", 0)
end

local attached = nil

-- Attaches on first use, since the first op may be `config`.
local function attach()
  attached = attached or Hazards.attach(kernel, {
    Clock = world.get_seconds,
    GetOccupants = instances.get_players,
    PacketFactory = packet_factory,
    TickRate = world.config.tickRate,
    SkipLoop = world.config.skipLoop,
  })
  return attached or error("Hazards.attach returned nothing", 0)
end

-- Returns the radius `op[field]`. A recorded `hazard.radii` value overrides the curve's value.
local function make_radius(op, field)
  local radius = to_radius(op[field])
  if type(radius) ~= "function" then
    return radius
  end
  return function(age)
    local radii = recorded.get_radii(op.id, field, world.get_seconds() - age) or {}
    return if radii.throws then error(radii.throws, 0) else radii[field] or radius(age)
  end
end

ops["hazard.define"] = function(op)
  local hazards, previous_read_count = attach(), sandbox.missing_read_count
  local ok, result, token = pcall(hazards.define, hazards, op.id, {
    Inner = make_radius(op, "inner"),
    Outer = make_radius(op, "outer"),
    Height = op.height,
    Duration = op.duration,
  })
  if not ok then
    -- `define` rejects a definition by raising an error, but this one may be caused by a missing global.
    if sandbox.missing_read_count > previous_read_count then
      sandbox.log_line(sandbox.append_missing_names(tostring(result)))
    end
    world.emit_error()
  elseif result == false or (result == nil and token ~= nil) then
    world.emit_error(token)
  end
end

-- A missing entity or character becomes a destroyed part, so that the module itself must reject it.
local function to_anchor(anchor)
  if anchor.entity then
    local body = world.entities[anchor.entity]
    return if body then instances.get_entity_instance(body) else instances.make_destroyed_part()
  elseif anchor.player then
    local player = world.players[world.resolve_player_id(anchor.player)]
    local character = player and instances.get_character(player)
    return if character then character.PrimaryPart else instances.make_destroyed_part()
  end
  return to_vector(anchor)
end

ops["hazard.spawn"] = function(op)
  local options = { Anchor = to_anchor(op.anchor), Seed = op.seed, Duration = op.duration }
  world.last_spawn_op = op
  local handle, token = attach():spawn(op.id, options)
  if not handle then
    world.emit_error(token)
  elseif op.as then
    world.labels.hazard[op.as] = handle
  end
end

ops["hazard.stop"] = function(op)
  local handle = world.resolve_label("hazard", op.hazard)
  if handle then
    -- Method syntax works whether `Stop` is a closure or a method.
    handle:Stop()
  end
end

ops["hazard.sweep"] = function()
  attach():sweep()
end

ops["hazard.destroy"] = function()
  attach():destroy()
end

ops["hazard.inBand"] = function(op)
  local point, anchor = to_vector(op.point), to_vector(op.anchor)
  world.emit_result(Hazards.inBand(point, anchor, op.inner, op.outer, op.height))
end

ops["hazard.segmentCrossesBand"] = function(op)
  local from, to, anchor = to_vector(op.from), to_vector(op.to), to_vector(op.anchor)
  world.emit_result(Hazards.segmentCrossesBand(from, to, anchor, op.inner, op.outer, op.height))
end

world.declare_capabilities("ops", `on when {world.roster_ops} {world.entity_ops}`)
world.declare_capabilities("ops", "hazard.define hazard.spawn hazard.stop")
world.declare_capabilities("ops", "hazard.sweep hazard.destroy hazard.radii")
for _, query in { "inBand", "segmentCrossesBand" } do
  if Hazards[query] then
    world.declare_capabilities("ops", `hazard.{query}`)
  end
end
world.declare_capabilities("events", "Hazard Packet Warning")
world.declare_capabilities("config", "tickRate skipLoop")

return { attach = attach }
