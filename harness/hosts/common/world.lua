-- The simulated game around a user's script: clock, jobs, roster, entities, labels and event handlers.
-- A reset starts a new interpreter, so nothing here is ever cleared.
local import = ...
local recorded = import("common/recorded_callbacks.lua")
local values = import("common/values.lua")

local world = {
  -- An integer value, stored as a float because Luau has no integer type.
  now_ns = 0.0,
  config = {},
  -- By id. A player has `id`, `name` and `bucket`, and may have a `body` and a position `reading`.
  players = {},
  -- Bodies by entity id. Every body has `position`, `yaw` and, once it is destroyed, `is_removed`.
  entities = {},
  -- Functions by op name. A host adds its ops, and may set the hooks `on_join`, `on_forgive` and `on_leave`.
  ops = {},
  hooks = {},
  -- The last `hazard.spawn` op, which supplies the label for its Hazard.Spawned.
  last_spawn_op = nil,
  -- Writes a table as one line of the protocol. Set by the host.
  write_line = nil,
}
local ops = world.ops

function world.get_seconds() return world.now_ns / 1e9 end

-- Events

local function emit(event)
  event.t = world.now_ns / 1e9
  world.write_line(event)
end
world.emit = emit

function world.emit_result(value) emit({ event = "Result", value = value }) end

function world.emit_error(token)
  emit({ event = "Result", error = type(token) == "string" and token or "refused" })
end

-- Jobs

-- Sorted in reverse: the next job to run is last.
local jobs = {}
local scheduled_count = 0

-- Rounds to the nearest nanosecond, and saturates (K1).
local function to_nanoseconds(seconds)
  if seconds ~= seconds or seconds <= 0 then return 0.0 end
  if seconds >= 9e9 then return math.huge end
  local whole_seconds = math.floor(seconds)
  return whole_seconds * 1e9 + math.floor((seconds - whole_seconds) * 1e9 + 0.5)
end

-- The order of jobs (K2).
local function runs_before(a, b)
  if a.due_ns ~= b.due_ns then return a.due_ns < b.due_ns end
  if a.priority ~= b.priority then return a.priority < b.priority end
  return a.sequence_number < b.sequence_number
end

local function find_insert_index(job)
  local low, high = 1, #jobs + 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if runs_before(job, jobs[middle]) then low = middle + 1 else high = middle end
  end
  return low
end

local function schedule(job, delay_ns)
  scheduled_count = scheduled_count + 1
  job.due_ns, job.sequence_number = world.now_ns + delay_ns, scheduled_count
  table.insert(jobs, find_insert_index(job), job)
  return job
end

function world.schedule_after(seconds, run, priority)
  return schedule({ run = run, priority = priority or 0 }, to_nanoseconds(seconds))
end

function world.schedule_every(seconds, run, priority)
  local period_ns = math.max(to_nanoseconds(seconds), 1)
  return schedule({ run = run, priority = priority or 0, period_ns = period_ns }, period_ns)
end

function world.cancel_job(job)
  job.period_ns = nil
  local index = find_insert_index(job)
  if jobs[index] == job then table.remove(jobs, index) end
end

local function run_jobs_until(end_ns)
  while jobs[1] and jobs[#jobs].due_ns <= end_ns do
    local job = table.remove(jobs)
    world.now_ns = math.max(world.now_ns, job.due_ns)
    job.run()
    if job.period_ns then schedule(job, job.period_ns) end
  end
  world.now_ns = end_ns
end

function ops.advance(op)
  local end_ns = world.now_ns + to_nanoseconds(op.seconds)
  if op.stall then world.now_ns = end_ns end
  run_jobs_until(end_ns)
end

-- Handlers and labels

local handlers = {}
-- What the reference "$" resolves to: the `player` and `hazard` of the event that is being handled.
local current_event = {}

function ops.on(op)
  handlers[op.event] = handlers[op.event] or {}
  table.insert(handlers[op.event], { ops = op["do"], remaining_count = op.times or 1 })
end

local function run_ops(op_list)
  for _, op in ipairs(op_list) do ops[op.op](op) end
end

-- Runs the handlers of `event` synchronously, even inside another handler. `hazard` is the event's handle.
local function deliver(event, hazard)
  local outer_event, when_ops = current_event, recorded.match_when_ops(event, hazard)
  current_event = { player = event.player, hazard = hazard }
  for _, handler in ipairs(handlers[event.event] or {}) do
    if handler.remaining_count > 0 then
      handler.remaining_count = handler.remaining_count - 1
      run_ops(handler.ops)
    end
  end
  for _, when in ipairs(when_ops) do
    if when.hazard and event.event == "Hazard.Spawned" then world.labels.hazard[when.hazard] = hazard end
    run_ops(when["do"])
  end
  current_event = outer_event
end

function world.publish(event, hazard)
  emit(event)
  deliver(event, hazard)
end

function world.resolve_player_id(reference)
  if reference == "$" then return current_event.player end
  return reference
end

world.labels = { hazard = {}, zone = {} }

-- Returns the hazard or zone for `label`. If there is none, emits an error and returns nil.
function world.resolve_label(kind, label)
  local found = label == "$" and current_event[kind] or world.labels[kind][label]
  if not found then world.emit_error("unknown_label") end
  return found
end

-- Roster

local function call_hook(hook, player)
  if world.hooks[hook] then world.hooks[hook](player) end
end

-- Returns an op function that calls `run(player, op)`, or emits an error if `op.player` is unknown.
function world.make_player_op(run)
  return function(op)
    local player = world.players[world.resolve_player_id(op.player)]
    if player then run(player, op) else world.emit_error("player_not_found") end
  end
end

local function make_character_op(run)
  return world.make_player_op(function(player, op)
    if player.body then run(player, op) else world.emit_error("no_character") end
  end)
end

local function set_transform(body, op)
  body.position, body.yaw = op.position, op.yaw or body.yaw or 0
end

local function move(player, op)
  set_transform(player.body, op)
  -- A position that is not finite gives no reading (K5).
  player.reading = values.is_finite(op.position)
    and { position = op.position, yaw = player.body.yaw, time_ns = world.now_ns } or nil
end

local function despawn(player)
  if player.body then player.body.is_removed = true end
  player.body = nil
end

local function respawn(player, op)
  despawn(player)
  player.body = { alive = true }
  move(player, op)
end

function ops.join(op)
  local id = world.resolve_player_id(op.player)
  if world.players[id] then return world.emit_error("player_exists") end
  local player = { id = id, name = op.name or "", bucket = op.bucket or 0 }
  world.players[id] = player
  if op.position then respawn(player, op) end
  call_hook("on_join", player)
end

ops.leave = world.make_player_op(function(player)
  despawn(player)
  world.players[player.id], player.is_removed = nil, true
  call_hook("on_leave", player)
  deliver({ event = "Kernel.SessionEnd", player = player.id })
end)

ops.teleport = make_character_op(function(player, op)
  local body = player.body
  call_hook("on_forgive", player)
  deliver({ event = "AntiExploit.Forgive", player = player.id })
  -- A handler may have removed or replaced the character.
  if player.body == body then move(player, op) end
end)

ops.move = make_character_op(move)
ops.kill = make_character_op(function(player) player.body.alive = false end)
ops.despawn = make_character_op(despawn)
ops.respawn = world.make_player_op(respawn)
ops.bucket = world.make_player_op(function(player, op) player.bucket = op.bucket end)

function world.get_sorted_players()
  local list = {}
  for _, player in pairs(world.players) do list[#list + 1] = player end
  table.sort(list, function(a, b) return a.id < b.id end)
  return list
end

ops["entity.place"] = function(op)
  world.entities[op.entity] = world.entities[op.entity] or { kind = op.kind or "part" }
  set_transform(world.entities[op.entity], op)
end

ops["entity.destroy"] = function(op)
  local body = world.entities[op.entity]
  if not body then return world.emit_error("entity_not_found") end
  world.entities[op.entity], body.is_removed = nil, true
end

-- The protocol

world.roster_ops = "join move teleport kill despawn respawn bucket leave"
world.entity_ops = "entity.place entity.destroy"

local hello = { done = true, ops = {}, events = {}, config = {} }
local declared = { ops = {}, events = {}, config = {} }

-- Adds `names`, separated by spaces, to `list` ("ops", "events" or "config") in the response to `hello`.
function world.declare_capabilities(list, names)
  for name in string.gmatch(names, "%S+") do
    if not declared[list][name] then table.insert(hello[list], name) end
    declared[list][name] = true
  end
end
world.declare_capabilities("ops", "config advance repeat")
world.declare_capabilities("events", "Result")

local function require_declared(op)
  if not declared.ops[op.op] then error("this subject does not support the op " .. tostring(op.op), 0) end
  for _, nested in ipairs(op["do"] or {}) do require_declared(nested) end
end

-- A job that an op schedules with zero delay runs as part of that op.
local function run_op_and_due_jobs(op)
  ops[op.op](op)
  if jobs[1] then run_jobs_until(world.now_ns) end
end

for name, run in pairs(recorded.ops) do ops[name] = run end

function ops.config(op) world.config = op end

ops["repeat"] = function(op)
  for _ = 1, op.times do
    for _, nested in ipairs(op["do"]) do run_op_and_due_jobs(nested) end
  end
end

-- Executes one line of input, and writes its events followed by the done line.
function world.serve_op(json)
  if json.op == "hello" then return world.write_line(hello) end
  require_declared(json)
  run_op_and_due_jobs(values.from_json(json))
  if not recorded.ops[json.op] then recorded.end_op() end
  world.write_line({ done = true })
end

return world
