-- Ringfence's recorder for Open77 zones, in Lua 5.4. Load this file before your scripts, then call one of:
--
--   Open77.zones, log = RingfenceRecorder.zones(Open77.zones, write)   -- wraps a geometry module
--   log = RingfenceRecorder.service(_ENV, write)                       -- before a client zone service loads
--
-- `write(text)` receives complete lines of JSON. If it throws, or returns false or `nil, reason`, recording
-- stops, `log.error` is set to the reason, and the game continues. See docs/guides/log-lua.md.

-- JSON ------------------------------------------------------------------------------------------------------

-- These keys are written first, and all others in alphabetical order.
local key_sort_order = { t = "\1", op = "\2", event = "\3" }

-- The text parses back to the same bits. NaN and the infinities are written as strings.
local function encode_number(number)
  if number ~= number then return '"nan"' end
  if math.abs(number) == math.huge then return number > 0 and '"inf"' or '"-inf"' end
  local text = string.format("%.15g", number)
  if tonumber(text) ~= number then text = string.format("%.17g", number) end
  -- Replace the locale's decimal separator.
  return (string.gsub(text, "[^%de+-]+", "."))
end

local function escape_byte(byte) return string.format("\\u%04x", string.byte(byte)) end

local function encode(value)
  local value_type = type(value)
  if value_type == "number" then return encode_number(value) end
  if value_type == "boolean" then return tostring(value) end
  if value_type == "string" then
    local escape_pattern = utf8.len(value) and '[\0-\31"\\]' or '[\0-\31"\\\128-\255]'
    return '"' .. string.gsub(value, escape_pattern, escape_byte) .. '"'
  end
  local parts = {}
  for index, item in ipairs(value) do parts[index] = encode(item) end
  if #parts > 0 then return "[" .. table.concat(parts, ",") .. "]" end
  for key in pairs(value) do parts[#parts + 1] = key end
  table.sort(parts, function(a, b) return (key_sort_order[a] or a) < (key_sort_order[b] or b) end)
  for index, key in ipairs(parts) do parts[index] = '"' .. key .. '":' .. encode(value[key]) end
  return "{" .. table.concat(parts, ",") .. "}"
end

-- Only the fields that the zone API reads are recorded, because a game's custom fields may contain anything.
-- A schema is `true` for a scalar, `{ key = schema, ... }` for a record, or `{ schema }` for an array.
local point_schema = { x = true, y = true, z = true }
local options_schema = { grace = true, origin = point_schema, rotation = true }
local zone_schema = {
  id = true, hysteresis = true, enterEvent = true, exitEvent = true,
  shape = true, radius = true, maxHeight = true, rotation = true, minZ = true, maxZ = true,
  position = point_schema, size = point_schema, points = { point_schema },
  attach = { entity = true, player = true, offset = point_schema, followHeading = true },
  zones = true,
}

local scalar_types = { ["nil"] = true, boolean = true, number = true, string = true }

-- Copies the parts of `value` that `schema` lists. A function, or a table in place of a scalar, becomes `{}`.
local function copy_fields(value, schema)
  if scalar_types[type(value)] then return value end
  if schema == true or type(value) == "function" then return {} end
  local copy = {}
  if schema[1] then
    for index, item in ipairs(value) do copy[index] = copy_fields(item, schema[1]) end
  else
    for key, field_schema in pairs(schema) do copy[key] = copy_fields(value[key], field_schema) end
  end
  return copy
end

-- Prepared zones --------------------------------------------------------------------------------------------

-- Returns whether `superset` has every scalar of `subset`, recursively and under the same keys.
local function contains_scalars(superset, subset, visited)
  if type(subset) ~= "table" then return superset == subset or not scalar_types[type(subset)] end
  if type(superset) ~= "table" then return false end
  if visited[subset] then return true end
  visited[subset] = true
  for key, value in pairs(subset) do
    if not contains_scalars(superset[key], value, visited) then return false end
  end
  return true
end

-- Returns whether `copy` defines the same zone as `zone`, which can be false if `zone` is a prepared zone.
-- A prepared zone has `bounds`, but so may a definition, so only `module.normalize` can distinguish them.
local function is_equivalent(copy, zone, module)
  if zone.bounds == nil or not (module and module.normalize) then return true end
  local prepared, token = module.normalize(zone)
  local prepared_copy, copy_token = module.normalize(copy)
  return token == copy_token and contains_scalars(prepared, prepared_copy, {})
end

-- Returns a copy of `zone` in which each prepared zone is replaced by its definition from `prepared_zones`.
-- Returns nil if a prepared zone's definition cannot be recovered.
local function resolve_definition(zone, module, prepared_zones)
  if prepared_zones[zone] then return prepared_zones[zone].definition end
  local copy = copy_fields(zone, zone_schema)
  if type(zone) ~= "table" then return copy end
  for index, child in ipairs(type(zone.zones) == "table" and zone.zones or {}) do
    copy.zones[index] = resolve_definition(child, module, prepared_zones)
    if copy.zones[index] == nil then return nil end
  end
  return is_equivalent(copy, zone, module) and copy or nil
end

-- The log ---------------------------------------------------------------------------------------------------

local Log = {}
Log.__index = Log

-- Stops recording. The wrappers continue to forward calls.
function Log:stop() self.stopped = true end

-- Returns `action(...)`, or nil if recording has stopped. An error stops recording and is stored in
-- `log.error`. All recording runs through this function, so that a recorder error cannot reach the game.
function Log:run_guarded(action, ...)
  if self.stopped then return nil end
  local ok, result = pcall(action, ...)
  if ok then return result end
  self.stopped, self.error = true, result
  return nil
end

-- Uses a single call of `write`, so that a truncated log still ends between two ops.
function Log:write_records(records)
  local lines = {}
  for index, record in ipairs(records) do lines[index] = encode(record) .. "\n" end
  local ok, reason = self.write(table.concat(lines))
  if ok == false or (ok == nil and reason ~= nil) then error(reason or "the write failed", 0) end
end

-- Turns `fields` into a log and writes its `config` op. The op ignores the recorded events, because another
-- implementation need not reproduce them.
local function create_log(write, fields)
  fields.write = write
  local log = setmetatable(fields, Log)
  log:run_guarded(log.write_records, log, { { op = "config", ignore = { "Result", "Zone" } } })
  return log
end

local function make_result_event(value, token)
  if value ~= nil then return { event = "Result", value = value } end
  return { event = "Result", error = type(token) == "string" and token or "refused" }
end

-- Returns a proxy for `target` in which the members of `overrides` take precedence.
local function make_proxy(target, overrides)
  return setmetatable(overrides, { __index = target, __newindex = target })
end

-- Wraps `target` so that each call also runs `observer(results, ...)`, with the packed return values and the
-- arguments. Returns nil if `target` is nil.
local function observe_calls(log, target, observer)
  return target and function(...)
    local results = table.pack(target(...))
    log:run_guarded(observer, results, ...)
    return table.unpack(results, 1, results.n)
  end
end

local Recorder = {}

-- Geometry module -------------------------------------------------------------------------------------------

local bounds_schema = { x = true, y = true, z = true, radius = true, minZ = true, maxZ = true }

-- Returns a recording proxy for `module`, and the log, which has `error`, `skipped` and `:stop()`.
function Recorder.zones(module, write)
  local log = create_log(write, { skipped = 0 })
  -- Maps each zone that was prepared through the proxy to its label and its definition.
  local prepared_zones, label_count = setmetatable({}, { __mode = "k" }), 0

  -- Returns the label or the definition of `zone`. If it has neither, counts a skipped call and returns nil.
  local function get_zone_operand(zone)
    if prepared_zones[zone] then return prepared_zones[zone].label end
    local definition = type(zone) == "table" and resolve_definition(zone, module, prepared_zones) or nil
    if not definition then log.skipped = log.skipped + 1 end
    return definition
  end

  local function record_query(op, value, token)
    if op.zone then log:write_records({ op, make_result_event(value, token) }) end
  end

  local function record_contains(results, zone, point, options)
    local op = { op = "zone.contains", zone = get_zone_operand(zone) }
    op.options = copy_fields(options, options_schema)
    op.point = copy_fields(point, point_schema) or {}
    record_query(op, copy_fields(results[1], true), results[2])
  end

  local function record_normalize(results, definition)
    local prepared = results[1]
    if prepared and prepared_zones[definition] then
      prepared_zones[prepared] = prepared_zones[definition]
      return
    end
    local op = { op = "zone.prepare", as = "z" .. label_count + 1, zone = get_zone_operand(definition) }
    if type(op.zone) ~= "table" then return end
    if not prepared then return record_query(op, nil, results[2]) end
    prepared_zones[prepared], label_count = { label = op.as, definition = op.zone }, label_count + 1
    log:write_records({ op })
  end

  local function record_bounds(results, zone)
    local op = { op = "zone.bounds", zone = get_zone_operand(zone) }
    record_query(op, copy_fields(results[1], bounds_schema), results[2])
  end

  -- Records the call as a `zone.contains` at the player's position on the server.
  local function record_contains_player(results, id, zone, options)
    local player = type(results[1]) == "boolean" and _ENV.Open77.players.get(id)
    local bucket = type(options) == "table" and options.bucket
    if not player or (bucket and bucket ~= player.bucket) then return end
    record_contains(results, zone, player.position, options)
  end

  return make_proxy(module, {
    contains = observe_calls(log, module.contains, record_contains),
    normalize = observe_calls(log, module.normalize, record_normalize),
    bounds = observe_calls(log, module.bounds, record_bounds),
    containsPlayer = observe_calls(log, module.containsPlayer, record_contains_player),
  }), log
end

-- Client zone service: steps --------------------------------------------------------------------------------
-- A step is one poll or one call of an export. It is buffered until it ends, because the ops for the bodies
-- that it read and for its handlers' calls must precede it in the transcript.

local local_player = 0
-- A poll ends at the service's next Wait or, if the recorder sees none, after this duration.
local max_poll_duration_ns = 20000000

local function append_advance(log, records, time_ns)
  if time_ns <= log.written_time_ns then return end
  records[#records + 1] = { op = "advance", seconds = (time_ns - log.written_time_ns) / 1e9 }
  log.written_time_ns = time_ns
end

-- Writes the buffered step. Does nothing while an export or a handler is running.
local function end_step(log)
  local step, records = log.step, {}
  if not step or log.depth > 0 then return end
  log.step = nil
  if step.op or #step.body_ops > 0 or #step.events > 0 then
    -- The changes that a poll observed happened after the previous step.
    append_advance(log, records, step.op and step.time_ns or log.previous_step_ns)
    table.move(step.body_ops, 1, #step.body_ops, #records + 1, records)
    table.move(step.when_ops, 1, #step.when_ops, #records + 1, records)
    if step.op then records[#records + 1] = step.op else append_advance(log, records, step.time_ns) end
    log:write_records(table.move(step.events, 1, #step.events, #records + 1, records))
  end
  log.previous_step_ns = step.time_ns
end

-- Starts a step if there is none, or if the current one has exceeded `max_poll_duration_ns`.
local function get_current_step(log)
  if log.depth > 0 then return log.step end
  local time_ns = math.max(math.floor((log.clock() - log.start_seconds) * 1e9 + 0.5), log.previous_step_ns)
  if log.step and time_ns - log.step.time_ns > max_poll_duration_ns then end_step(log) end
  log.step = log.step
    or { time_ns = time_ns, body_ops = {}, when_ops = {}, events = {}, delivery_counts = {} }
  return log.step
end

local function add_event(log, event)
  local step = get_current_step(log)
  event.t = step.time_ns / 1e9
  table.insert(step.events, event)
end

-- While the game handles an event, `log.active_when` is the `when` op for that event, and `op` is appended to
-- its `do` list.
local function add_op(log, op)
  op.player = local_player
  if log.depth == 0 then
    end_step(log)
    get_current_step(log).op = op
  elseif log.active_when then
    if not log.active_when["do"] then table.insert(log.step.when_ops, log.active_when) end
    log.active_when["do"] = log.active_when["do"] or {}
    table.insert(log.active_when["do"], op)
  end
end

-- Returns `callback(...)`. During the call no step can end, and `log.active_when` is `when_op`.
local function run_within_step(log, when_op, callback, ...)
  local outer_when = log.active_when
  log.depth, log.active_when = log.depth + 1, when_op
  local _ <close> = setmetatable({}, {
    __close = function() log.depth, log.active_when = log.depth - 1, outer_when end,
  })
  return callback(...)
end

-- Client zone service: bodies (players and entities) --------------------------------------------------------

-- A game's entity ids may be too large for a transcript, so they are numbered from 1.
local function get_entity_body(log, entity)
  if not log.entities[entity] then
    log.entity_count = log.entity_count + 1
    log.entities[entity] = { entity = log.entity_count }
  end
  return log.entities[entity]
end

local function get_body(log, entity)
  if entity == nil or entity == 0 then return log.players[local_player] end
  return log.players[log.players_by_entity[entity]] or get_entity_body(log, entity)
end

-- Adds the ops that update `body` to `position` and `yaw`. A nil `position` removes the body.
local function record_body(log, body, position, yaw)
  local body_ops, previous = get_current_step(log).body_ops, body.position
  local function add_body_op(op)
    op.player, op.entity = body.player, body.entity
    table.insert(body_ops, op)
  end
  local coordinates = position and { position.x, position.y, position.z }
  yaw = coordinates and (yaw or body.yaw or 0)
  if coordinates and not previous and body.player then
    add_body_op({ op = "respawn", position = coordinates })
  end
  local has_moved = coordinates and previous
    and (coordinates[1] ~= previous[1] or coordinates[2] ~= previous[2] or coordinates[3] ~= previous[3])
  if coordinates and (has_moved or yaw ~= (body.yaw or 0) or (body.entity and not previous)) then
    add_body_op({ op = body.player and "move" or "entity.place", position = coordinates, yaw = yaw })
  elseif previous and not coordinates then
    add_body_op({ op = body.player and "despawn" or "entity.destroy" })
  end
  body.position, body.yaw = coordinates, yaw
end

local function instrument_open77(log, open77)
  local function record_state(results, entity)
    local body, state = get_body(log, entity), results[1] or {}
    body.is_detached = body.player == local_player and not state.attached
    record_body(log, body, not body.is_detached and state.position or nil, state.yaw)
  end
  local function record_position(results, entity)
    local body = get_body(log, entity)
    local x, y, z = table.unpack(results, 1, 3)
    if not body.is_detached then record_body(log, body, x and { x = x, y = y, z = z }) end
  end
  local function record_player_entity(results, id)
    if not log.players[id] then
      log.players[id] = { player = id }
      table.insert(get_current_step(log).body_ops, { op = "join", player = id })
    end
    if results[1] then log.players_by_entity[results[1]] = id else record_body(log, log.players[id], nil) end
  end
  local character, players = open77.character, open77.players
  return make_proxy(open77, {
    character = make_proxy(character, {
      state = observe_calls(log, character.state, record_state),
      position = observe_calls(log, character.position, record_position),
    }),
    players = players and make_proxy(players, {
      entity = observe_calls(log, players.entity, record_player_entity),
    }),
  })
end

-- Client zone service: exports and events -------------------------------------------------------------------

-- An unknown `handle` that appears before `create` returns is assumed to belong to the zone being created.
local function resolve_zone(log, handle)
  if handle ~= nil and not log.zones_by_handle[handle] then
    log.zones_by_handle[handle], log.pending_zone = log.pending_zone, nil
  end
  return log.zones_by_handle[handle]
end

-- Handles are renumbered from 1, as the library allocates them. An unknown `handle` is recorded as 0.
local function get_recorded_handle(log, handle)
  local zone = resolve_zone(log, handle)
  return zone and zone.handle or 0
end

-- By export name: adds the op, and returns a function that converts the export's result to the op's value.
local record_export = {}

function record_export.create(log, owner, definition, globals)
  local zone = resolve_definition(definition or false, globals.Open77.zones, {})
  if zone == nil then error("a zone was created from a prepared one, whose definition is lost", 0) end
  local fields = type(zone) == "table" and zone or {}
  local entity = type(fields.attach) == "table" and fields.attach.entity
  if math.type(entity) and entity > 0 and entity % 1 == 0 then
    fields.attach.entity = get_entity_body(log, entity).entity
  end
  add_op(log, { op = "zone.create", owner = owner, zone = zone })
  log.handle_count = log.handle_count + 1
  local new_zone = {
    handle = log.handle_count, enter_event = fields.enterEvent, exit_event = fields.exitEvent,
  }
  log.pending_zone = new_zone
  return function(result)
    log.pending_zone = nil
    if not result.ok then
      log.handle_count = log.handle_count - 1
      return nil
    end
    log.zones_by_handle[result.handle] = new_zone
    local id, shape = copy_fields(result.id, true), copy_fields(result.shape, true)
    return { handle = new_zone.handle, id = id, shape = shape }
  end
end

function record_export.remove(log, owner, handle)
  add_op(log, { op = "zone.remove", owner = owner, handle = get_recorded_handle(log, handle) })
  return function() return nil end
end

function record_export.contains(log, owner, handle)
  add_op(log, { op = "zone.inside", owner = owner, handle = get_recorded_handle(log, handle) })
  return function(result) return copy_fields(result.inside, true) end
end

local function instrument_export(log, globals, name, export)
  return function(argument, ...)
    local convert_result = log:run_guarded(function()
      local owner = tostring(globals.GetInvokingResource())
      log.callers[owner] = true
      return record_export[name](log, owner, argument, globals)
    end)
    local results = table.pack(run_within_step(log, nil, export, argument, ...))
    log:run_guarded(function()
      local result = type(results[1]) == "table" and results[1] or {}
      local value = convert_result(result)
      if value ~= nil or not result.ok then add_event(log, make_result_event(value, result.error)) end
      end_step(log)
    end)
    return table.unpack(results, 1, results.n)
  end
end

-- Records a zone's enter or exit event, and returns an empty `when` op that matches this delivery of it.
-- Returns nil for any other event.
local function record_event(log, name, payload)
  local zone = type(payload) == "table" and resolve_zone(log, payload.handle)
  if not zone or (name ~= zone.enter_event and name ~= zone.exit_event) then return nil end
  -- If the enter and exit events have the same name, they alternate.
  zone.is_inside = name == zone.enter_event and not (name == zone.exit_event and zone.is_inside)
  local topic, id = zone.is_inside and "Zone.Enter" or "Zone.Exit", tostring(payload.id)
  add_event(log, { event = topic, player = local_player, name = name, id = id, handle = zone.handle })
  local delivery_counts = log.step.delivery_counts
  local skip = delivery_counts[topic .. id]
  delivery_counts[topic .. id] = (skip or 0) + 1
  return { op = "when", event = topic, name = id, skip = skip }
end

-- Replaces `exports`, `TriggerEvent`, `Wait` and `Open77` in `globals` with recording wrappers.
-- Returns the log, which has `error` and `:stop()`.
function Recorder.service(globals, write)
  local exports, trigger, wait = globals.exports, globals.TriggerEvent, globals.Wait
  local clock = globals.Open77.time.monotonic
  local log = create_log(write, {
    clock = clock, start_seconds = clock(), written_time_ns = 0, previous_step_ns = 0, depth = 0,
    -- `players` and `entities` map the game's ids to bodies.
    players = { [local_player] = { player = local_player } }, entities = {}, entity_count = 0,
    players_by_entity = {},
    -- Keyed by the service's handles. `callers` is the set of resources that have called an export.
    zones_by_handle = {}, handle_count = 0, callers = {},
  })
  log:run_guarded(log.write_records, log, { { op = "join", player = local_player } })

  globals.Open77 = instrument_open77(log, globals.Open77)
  globals.exports = setmetatable({}, {
    __index = type(exports) ~= "function" and exports or nil,
    __call = function(_, name, export)
      return exports(name, record_export[name] and instrument_export(log, globals, name, export) or export)
    end,
  })
  function globals.TriggerEvent(name, ...)
    local when_op = log:run_guarded(record_event, log, name, ...)
    if not when_op then return trigger(name, ...) end
    return run_within_step(log, when_op, trigger, name, ...)
  end
  function globals.Wait(...)
    log:run_guarded(end_step, log)
    return wait(...)
  end
  globals.AddEventHandler("onClientResourceStop", function(owner)
    if not log.callers[owner] then return end
    log:run_guarded(add_op, log, { op = "zone.stopOwner", owner = owner })
    log:run_guarded(end_step, log)
  end)
  return log
end

_ENV.RingfenceRecorder = Recorder
return Recorder
