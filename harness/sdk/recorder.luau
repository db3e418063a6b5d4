--!strict
-- Ringfence's recorder for a Roblox Hazards module. Copy this file into the game, and replace
-- `Hazards.attach(kernel, options)` with:
--
--   local hazards, log = Recorder.attach(Hazards, write, kernel, options)
--
-- `write(text)` receives complete lines of JSON. If it throws, or returns false or `nil, reason`, recording
-- stops, `log.error` is set to the reason, and the game continues. See docs/guides/log-lua.md.

type Fields = { [string]: any }
export type Write = (text: string) -> ...any

-- JSON ------------------------------------------------------------------------------------------------------

-- These keys are written first, and all others in alphabetical order.
local KEY_SORT_ORDER: { [string]: string } = { t = "\1", op = "\2", event = "\3" }

local function escapeByte(byte: string): string
  return string.format("\\u%04x", string.byte(byte))
end

local function encode(value: any): string
  if type(value) == "number" then
    -- Luau prints the shortest text that reads back to the same bits.
    local text = if value == value then tostring(value) else "nan"
    return if math.abs(value) < math.huge then text else `"{text}"`
  elseif type(value) == "string" then
    return `"{string.gsub(value, if utf8.len(value) then '[%c"\\]' else '[%c"\\\128-\255]', escapeByte)}"`
  elseif type(value) == "boolean" then
    return tostring(value)
  elseif type(value) ~= "table" then
    return encode(`a {typeof(value)}`)
  end
  local keys, parts = {}, {}
  for key in value do
    table.insert(keys, key)
  end
  local isList = #value > 0
  table.sort(keys, function(a, b)
    return (KEY_SORT_ORDER[a] or a) < (KEY_SORT_ORDER[b] or b)
  end)
  for index, key in keys do
    parts[index] = (if isList then "" else `"{key}":`) .. encode(value[key])
  end
  return if isList then `[{table.concat(parts, ",")}]` else `\{{table.concat(parts, ",")}\}`
end

-- The log ---------------------------------------------------------------------------------------------------
-- A call is buffered until it returns, because `log.deferredOps`, which describe its radius functions'
-- results and its handlers' calls, must precede the call's op in the transcript.

local Log = {}
Log.__index = Log

-- Stops recording. The wrappers continue to forward calls.
function Log.stop(log: any)
  log.stopped = true
end

-- Returns `action(...)`, or nil if recording has stopped. An error stops recording and is stored in
-- `log.error`. All recording runs through this function, so that a recorder error cannot reach the game.
local function runGuarded(log: any, action: (...any) -> any, ...: any): any
  if log.stopped then
    return nil
  end
  local ok, result = pcall(action, ...)
  if not ok then
    log.stopped, log.error = true, result
  end
  return if ok then result else nil
end

local function addEvent(log: any, event: Fields)
  event.t = log.timeNs / 1e9
  table.insert(log.events, event)
end

-- While the game handles an event, `log.activeWhen` is the `when` op for that event, and `op` is appended to
-- its `do` list.
local function addOp(log: any, op: Fields)
  local whenOp = log.activeWhen
  if whenOp and not whenOp["do"] then
    whenOp["do"] = {}
    table.insert(log.deferredOps, whenOp)
  end
  table.insert(if whenOp then whenOp["do"] else log.ops, op)
end

-- Clears the buffers and advances the transcript to `log.callTime`.
local function beginCall(log: any)
  log.ops, log.deferredOps, log.events, log.deliveryCounts = {}, {}, {}, {}
  local timeNs = math.round((log.callTime - log.startTime) * 1e9)
  if timeNs > log.timeNs then
    addOp(log, { op = "advance", seconds = (timeNs - log.timeNs) / 1e9 })
    log.timeNs = timeNs
  end
end

-- Uses a single call of `write`, so that a truncated log still ends between two calls.
local function flushCall(log: any)
  local lines = {}
  local callOp = table.remove(log.ops)
  for _, records in { log.ops, log.deferredOps, { callOp }, log.events } do
    for _, entry in records do
      table.insert(lines, encode(entry) .. "\n")
    end
  end
  if #lines > 0 then
    local ok, reason = log.write(table.concat(lines))
    if ok == false or (ok == nil and reason ~= nil) then
      error(reason or "the write failed", 0)
    end
  end
end

-- A call from a handler sees the time of the enclosing call, the only time that a transcript can give it.
-- A handler that runs longer than this is assumed to have yielded, and its calls see the real time.
local MAX_HANDLER_SECONDS = 0.1

-- Records a call of `callback(...)` and returns its results, or rethrows its error. `addOps()` runs first,
-- and may return a function, which receives the results of `pcall(callback, ...)`.
local function recordCall(log: any, addOps: () -> any, callback: (...any) -> ...any, ...: any): ...any
  local outerWhen, outerTime = log.activeWhen, log.callTime
  local isOutermost = log.depth == 0
  -- The module's calls to itself are part of the call in progress.
  if log.stopped or not (isOutermost or outerWhen) then
    return callback(...)
  end
  local now = log.clock()
  if isOutermost or now - outerTime > MAX_HANDLER_SECONDS then
    log.callTime = now
  end
  if isOutermost then
    outerWhen, log.activeWhen = nil, nil
    runGuarded(log, beginCall, log)
  end
  local onReturn = runGuarded(log, addOps)
  log.depth, log.activeWhen = log.depth + 1, nil
  local results = table.pack(pcall(callback, ...))
  log.depth, log.activeWhen, log.callTime = log.depth - 1, outerWhen, outerTime
  if onReturn then
    runGuarded(log, onReturn, table.unpack(results, 1, results.n))
  end
  if isOutermost then
    runGuarded(log, flushCall, log)
  end
  if not results[1] then
    error(results[2], 0)
  end
  return table.unpack(results, 2, results.n)
end

-- Occupants and anchors -------------------------------------------------------------------------------------

-- Non-player occupants are numbered down from here, below the ids of Studio's test players.
local FIRST_NPC_ID = -1000001

local function toPoint(vector: Vector3): { number }
  return { vector.X, vector.Y, vector.Z }
end

local function getOccupantId(log: any, occupant: any): number
  local isPlayer = typeof(occupant) ~= "Instance" or occupant:IsA("Player")
  local id = log.npcIds[occupant] or (isPlayer and occupant.UserId)
  if not id then
    id = FIRST_NPC_ID - log.npcCount
    log.npcIds[occupant], log.npcCount = id, log.npcCount + 1
  end
  return id
end

-- Adds the ops that update player `id` to the state of `character`, which may be nil.
local function recordOccupant(log: any, id: number, character: any)
  local humanoid = character and character:FindFirstChildOfClass("Humanoid")
  local root = if humanoid
    then humanoid.RootPart
    else character and character:FindFirstChild("HumanoidRootPart")
  local isDead = humanoid and humanoid.Health <= 0
  local body = root and { character = character, position = root.Position, isDead = isDead }
  local previous = log.bodies[id]
  local isSameLife = body
    and previous
    and previous.character == character
    and (body.isDead or not previous.isDead)
  if not log.joined[id] then
    addOp(log, { op = "join", player = id, position = body and toPoint(body.position) })
  elseif body and not (isSameLife and previous.position == body.position) then
    local opName = if isSameLife then "move" else "respawn"
    addOp(log, { op = opName, player = id, position = toPoint(body.position) })
  elseif previous and not body then
    addOp(log, { op = "despawn", player = id })
  end
  if body and body.isDead and not (isSameLife and previous.isDead) then
    addOp(log, { op = "kill", player = id })
  end
  log.joined[id], log.bodies[id] = true, body
end

local function recordLeave(log: any, id: number)
  if log.joined[id] then
    log.joined[id], log.bodies[id] = nil, nil
    addOp(log, { op = "leave", player = id })
  end
end

local function recordRoster(log: any)
  local isOnRoster, missingIds = {}, {}
  for _, occupant in log.getOccupants() do
    local id = getOccupantId(log, occupant)
    isOnRoster[id] = true
    recordOccupant(log, id, occupant.Character)
  end
  for id in log.joined do
    if not isOnRoster[id] then
      table.insert(missingIds, id)
    end
  end
  table.sort(missingIds)
  -- A missing occupant despawns, so that this sweep gives their Left events, and leaves at the next sweep.
  for _, id in missingIds do
    if log.bodies[id] then
      recordOccupant(log, id, nil)
    else
      recordLeave(log, id)
    end
  end
end

-- Adds the ops that update the anchor's entity. Returns the anchor as an op field, and whether it resolves.
local function recordAnchor(log: any, anchor: any): (any, boolean)
  if typeof(anchor) == "Vector3" then
    return toPoint(anchor), math.abs(anchor.X) + math.abs(anchor.Y) + math.abs(anchor.Z) < math.huge
  end
  local key = if anchor == nil then log else anchor
  local entity = log.entities[key]
  if not entity then
    log.entityCount += 1
    entity = { id = log.entityCount }
    log.entities[key] = entity
  end
  local exists = typeof(anchor) == "Instance" and anchor.Parent ~= nil
  local kind = exists and ((anchor:IsA("BasePart") and "part") or (anchor:IsA("Model") and "model"))
  local position = if kind == "part" then anchor.Position elseif kind then anchor:GetPivot().Position else nil
  if position and position ~= entity.position then
    addOp(log, { op = "entity.place", entity = entity.id, position = toPoint(position), kind = kind })
  elseif entity.position and not position then
    addOp(log, { op = "entity.destroy", entity = entity.id })
  end
  entity.position = position
  return { entity = entity.id }, position ~= nil
end

-- Sweeps ----------------------------------------------------------------------------------------------------
-- The module does not report which hazard it is sweeping, so the recorder assumes spawn order.

local function recordHazardAnchor(log: any, hazard: any)
  if typeof(hazard.anchor) == "Instance" and not hazard.isRetired then
    recordAnchor(log, hazard.anchor)
  end
end

-- The hazards up to `lastIndex` were swept after the last handler ran, so any change to their anchors is
-- recorded in that handler's `when` op.
local function recordAnchorsUpTo(log: any, lastIndex: number)
  local sweep, outerWhen = log.sweep, log.activeWhen
  if sweep.lastWhen then
    log.activeWhen = sweep.lastWhen
    for index = sweep.sweptCount + 1, lastIndex do
      recordHazardAnchor(log, sweep.hazards[index])
    end
    log.activeWhen = outerWhen
  end
  sweep.sweptCount = math.max(sweep.sweptCount, lastIndex)
end

-- A radius function receives only an age, so hazards with the same id and age form a group. Its successive
-- calls are attributed to the members of the group in spawn order.
local function makeGroupKey(id: any, age: number): string
  return `{id} {math.round(age * 1e6)}`
end

-- `field` is "inner" or "outer". `ok` and `value` are the results of `pcall` on that radius function.
local function recordRadius(log: any, key: string, field: string, ok: boolean, value: any)
  local group = log.sweep and log.sweep.groups[key]
  if not group then
    return
  end
  local index = math.min(group[field] + 1, #group.hazards)
  while index < #group.hazards and group.hazards[index].isRetired do
    index += 1
  end
  group[field] = index
  local label = group.hazards[index].label
  local radii = log.sweep.radii[label] or { op = "hazard.radii", hazard = label }
  if ok and type(value) == "number" then
    radii[field] = value
  else
    radii.throws = if ok then "it gave no number" else tostring(value)
  end
  log.sweep.radii[label] = radii
end

local function instrumentRadius(log: any, id: any, field: string, radius: any): any
  if type(radius) ~= "function" then
    return radius
  end
  return function(age: number, ...: any): any
    local ok, value = pcall(radius, age, ...)
    runGuarded(log, function()
      recordRadius(log, makeGroupKey(id, age), field, ok, value)
    end)
    return if ok then value else error(value, 0)
  end
end

local function createSweep(log: any): Fields
  local sweep = { hazards = {}, indexByLabel = {}, sweptCount = 0, groups = {}, radii = {} }
  for _, hazard in log.hazards do
    if not hazard.isRetired then
      table.insert(sweep.hazards, hazard)
      sweep.indexByLabel[hazard.label] = #sweep.hazards
      hazard.groupKey = makeGroupKey(hazard.id, log.callTime - hazard.spawnTime)
      -- `inner` and `outer` are the index of the last hazard for which that function was called.
      local group = sweep.groups[hazard.groupKey] or { hazards = {}, inner = 0, outer = 0 }
      table.insert(group.hazards, hazard)
      sweep.groups[hazard.groupKey] = group
    end
  end
  return sweep
end

local function addRadiiOps(log: any)
  local lastRadiiByGroup = {}
  for _, hazard in log.sweep.hazards do
    local radii, sharedRadii = log.sweep.radii[hazard.label], lastRadiiByGroup[hazard.groupKey]
    -- A module may evaluate the radii once for the entire group.
    if not radii and sharedRadii and not hazard.isRetired then
      radii = table.clone(sharedRadii)
      radii.hazard, radii.throws = hazard.label, nil
    end
    if radii then
      table.insert(log.deferredOps, radii)
      lastRadiiByGroup[hazard.groupKey] = radii
    end
  end
end

-- Module calls ----------------------------------------------------------------------------------------------

local function addErrorEvent(log: any, token: string)
  addEvent(log, { event = "Result", error = token })
end

local function addDefineOp(log: any, id: any, definition: any)
  local function getField(name: string): any
    local value = if type(definition) == "table" then definition[name] else nil
    return if type(value) == "function" then {} elseif type(value) == "table" then "a table" else value
  end
  addOp(log, {
    op = "hazard.define",
    id = if type(id) == "number" then id else "no number",
    inner = getField("Inner"),
    outer = getField("Outer"),
    height = getField("Height"),
    duration = getField("Duration"),
  })
  return function(ok: boolean, result: any, token: any)
    if ok and result ~= false and (result ~= nil or token == nil) then
      log.defined[tostring(id)] = true
    else
      addErrorEvent(log, string.match(tostring(if ok then token else result), "%l+_[%l_]+$") or "refused")
    end
  end
end

local function addSpawnOps(log: any, id: any, options: any)
  -- No op can represent these arguments, and no module accepts them.
  if type(id) ~= "number" or id % 1 ~= 0 or math.abs(id) > 2 ^ 53 or type(options) ~= "table" then
    return nil
  end
  local anchor, resolves = recordAnchor(log, options.Anchor)
  local duration = if type(options.Duration) == "number" then options.Duration else nil
  local seed = if type(options.Seed) == "number" then options.Seed else nil
  log.spawnCount += 1
  local label = `h{log.spawnCount}`
  log.pendingHazard = { label = label, id = id, anchor = options.Anchor, spawnTime = log.callTime }
  addOp(log, { op = "hazard.spawn", id = id, anchor = anchor, as = label, seed = seed, duration = duration })
  return function(ok: boolean, handle: any)
    log.pendingHazard = nil
    if not (ok and handle) then
      addErrorEvent(
        log,
        if log.destroyed then "destroyed"
          elseif not log.defined[tostring(id)] then "unknown_id"
          elseif duration and (duration < 0 or duration ~= duration) then "invalid_duration"
          elseif not resolves then "anchor_unresolved"
          else "serials_exhausted"
      )
    end
  end
end

local function addSweepOps(log: any)
  -- A transcript cannot represent a sweep from inside a handler.
  if log.activeWhen then
    return nil
  end
  local sweep = createSweep(log)
  log.hazards, log.sweep = table.clone(sweep.hazards), sweep
  for _, hazard in sweep.hazards do
    recordHazardAnchor(log, hazard)
  end
  recordRoster(log)
  addOp(log, { op = "hazard.sweep" })
  return function()
    recordAnchorsUpTo(log, #sweep.hazards)
    addRadiiOps(log)
    log.sweep = nil
  end
end

-- Labels `handle` and wraps its Stop. Runs on Spawned, before any handler can stop the hazard.
local function instrumentHandle(log: any, handle: any)
  local hazard, stop = log.pendingHazard, handle.Stop
  local function addOps()
    addOp(log, { op = "hazard.stop", hazard = hazard.label })
  end
  function handle.Stop(...)
    return recordCall(log, addOps, stop, ...)
  end
  log.labels[handle], log.pendingHazard = hazard.label, nil
  log.liveByLabel[hazard.label] = hazard
  table.insert(log.hazards, hazard)
end

-- Records the event, and returns an empty `when` op that matches this delivery of it.
local function recordDelivery(log: any, topic: string, handle: any, occupant: any): Fields
  if topic == "Hazard.Spawned" and log.pendingHazard then
    instrumentHandle(log, handle)
  end
  local label = log.labels[handle]
  local hasOccupant = topic == "Hazard.Entered" or topic == "Hazard.Left"
  local player = if hasOccupant then getOccupantId(log, occupant) else nil
  local id = if topic == "Hazard.Spawned" then handle.Id else nil
  addEvent(log, { event = topic, serial = handle.Serial, id = id, player = player })
  local key = `{topic} {label} {player}`
  local skip = log.deliveryCounts[key]
  log.deliveryCounts[key] = (skip or 0) + 1
  local whenOp = { op = "when", event = topic, hazard = label, player = player, skip = skip }
  -- At depth 1 the sweep published the event; at a greater depth a handler caused it.
  if log.sweep and log.depth == 1 then
    recordAnchorsUpTo(log, log.sweep.indexByLabel[label] or 0)
    log.sweep.lastWhen = whenOp
  end
  if topic == "Hazard.Retired" and log.liveByLabel[label] then
    log.liveByLabel[label].isRetired, log.liveByLabel[label] = true, nil
  end
  return whenOp
end

-- Records the messages that the game publishes and the module subscribes to.
local RECORDERS_BY_TOPIC: { [string]: (any, any) -> () } = {
  ["AntiExploit.Forgive"] = function(log, player)
    local id = getOccupantId(log, player)
    -- The destination is not known yet. The next sweep records it as a move.
    if log.bodies[id] then
      addOp(log, { op = "teleport", player = id, position = toPoint(log.bodies[id].position) })
    end
  end,
  ["Kernel.SessionEnd"] = function(log, session)
    recordLeave(log, getOccupantId(log, session.Player))
  end,
}

-- Proxies between the module and the game -------------------------------------------------------------------

local HAZARD_TOPICS = {
  ["Hazard.Spawned"] = true,
  ["Hazard.Entered"] = true,
  ["Hazard.Left"] = true,
  ["Hazard.Retired"] = true,
}

local function noop() end

-- Returns a proxy for `target` in which the members of `overrides` take precedence.
local function makeProxy(target: any, overrides: Fields): any
  return setmetatable(overrides, {
    __newindex = target,
    __index = function(_, key)
      local member = target[key]
      if type(member) ~= "function" then
        return member
      end
      return function(first: any, ...: any)
        return member(if first == overrides then target else first, ...)
      end
    end,
  })
end

-- Adds to `subscribed` each topic of RECORDERS_BY_TOPIC that is subscribed to through the proxy.
local function instrumentBus(log: any, bus: any, subscribed: { [string]: boolean }): any
  local function publishEvent(topic: string, ...: any): ...any
    local outerWhen = log.activeWhen
    log.activeWhen = runGuarded(log, recordDelivery, log, topic, ...)
    local results = table.pack(pcall(bus.publish, bus, topic, ...))
    log.activeWhen = outerWhen
    if not results[1] then
      error(results[2], 0)
    end
    return table.unpack(results, 2, results.n)
  end
  return makeProxy(bus, {
    publish = function(_, topic: string, ...: any)
      if log.stopped or not HAZARD_TOPICS[topic] then
        return bus:publish(topic, ...)
      end
      return recordCall(log, noop, publishEvent, topic, ...)
    end,
    subscribe = function(_, topic: string, handler: (...any) -> ...any, ...: any)
      local recordMessage = RECORDERS_BY_TOPIC[topic]
      if not recordMessage then
        return bus:subscribe(topic, handler, ...)
      end
      subscribed[topic] = true
      return bus:subscribe(topic, function(messageTopic: string, payload: any, ...: any)
        local function addOps()
          recordMessage(log, payload)
        end
        return recordCall(log, addOps, handler, messageTopic, payload, ...)
      end, ...)
    end,
  })
end

local function instrumentHazards(log: any, hazards: any, recordSweep: (...any) -> ...any): any
  return makeProxy(hazards, {
    define = function(_, id: any, definition: any)
      local instrumented = definition
      if type(definition) == "table" then
        instrumented = table.clone(definition)
        instrumented.Inner = instrumentRadius(log, id, "inner", definition.Inner)
        instrumented.Outer = instrumentRadius(log, id, "outer", definition.Outer)
      end
      local function addOps()
        return addDefineOp(log, id, definition)
      end
      return recordCall(log, addOps, hazards.define, hazards, id, instrumented)
    end,
    spawn = function(_, id: any, options: any)
      local function addOps()
        return addSpawnOps(log, id, options)
      end
      return recordCall(log, addOps, hazards.spawn, hazards, id, options)
    end,
    sweep = function()
      return recordSweep(hazards.sweep, hazards)
    end,
    destroy = function()
      local function addOps()
        log.destroyed = true
        addOp(log, { op = "hazard.destroy" })
      end
      return recordCall(log, addOps, hazards.destroy, hazards)
    end,
  })
end

local function getAllPlayers(): { any }
  return game:GetService("Players"):GetPlayers()
end

local function makeWeakKeyTable(): any
  return setmetatable({}, { __mode = "k" })
end

local Recorder = {}

-- Calls `Hazards.attach(kernel, options)`. Returns a recording proxy for its result, and the log, which has
-- `error` and `:stop()`.
function Recorder.attach(Hazards: any, write: Write, kernel: any, options: Fields?): (any, any)
  local settings: Fields = table.clone(options or {})
  local clock = settings.Clock or os.clock
  local log: any = setmetatable({
    write = write,
    clock = clock,
    getOccupants = settings.GetOccupants or getAllPlayers,
    startTime = clock(),
    timeNs = 0,
    depth = 0,
    -- `joined` and `bodies` are keyed by player id.
    joined = {},
    bodies = {},
    npcIds = makeWeakKeyTable(),
    npcCount = 0,
    entities = makeWeakKeyTable(),
    entityCount = 0,
    defined = {},
    -- `hazards` is in spawn order; each sweep removes the retired ones. `labels` is keyed by handle.
    hazards = {},
    labels = makeWeakKeyTable(),
    liveByLabel = {},
    spawnCount = 0,
  }, Log)

  -- Each sweep is recorded as an op, so a replay needs no timer. The recorded events are ignored, because
  -- another implementation need not reproduce them.
  local ignore = { "Hazard", "Packet", "Result", "Warning" }
  log.ops = { { op = "config", tickRate = settings.TickRate, skipLoop = true, ignore = ignore } }
  log.deferredOps, log.events = {}, {}
  runGuarded(log, flushCall, log)

  -- During a call, the module sees the single time that the transcript records for it.
  function settings.Clock(): number
    return if log.depth > 0 and not log.activeWhen and not log.stopped then log.callTime else clock()
  end
  local function recordSweep(...: any): ...any
    return recordCall(log, function()
      return addSweepOps(log)
    end, ...)
  end
  local subscribed = {}
  local bus = instrumentBus(log, kernel.Bus, subscribed)
  local scheduler = kernel.Scheduler
    and makeProxy(kernel.Scheduler, {
      every = function(_, seconds: number, job: (...any) -> ...any, ...: any)
        return kernel.Scheduler:every(seconds, function(...)
          return recordSweep(job, ...)
        end, ...)
      end,
    })
  local hazards = Hazards.attach(makeProxy(kernel, { Bus = bus, Scheduler = scheduler }), settings)
  -- Record these topics even if the module does not subscribe, so that the log exposes that bug.
  for _, topic in { "AntiExploit.Forgive", "Kernel.SessionEnd" } do
    if not subscribed[topic] then
      bus:subscribe(topic, noop)
    end
  end
  return instrumentHazards(log, hazards, recordSweep), log
end

return Recorder
