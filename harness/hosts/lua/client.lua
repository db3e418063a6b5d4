-- One player's copy of a client resource: its globals, threads, exports and events.
local import = ...
local characters = import("lua/characters.lua")
local environment = import("lua/environment.lua")
local native = import("native")
local sandbox = import("common/sandbox.lua")
local values = import("common/values.lua")
local world = import("common/world.lua")

local Client = {}
Client.__index = Client

local resource_name = "open77_zones"
-- Simulates one frame, so that a loop around Wait(0) lets time pass.
local min_wait_ms = 1

function Client:resume(thread)
  if self.player.is_removed then return end
  local ok, message = coroutine.resume(thread)
  if not ok then error(debug.traceback(thread, tostring(message)), 0) end
end

function Client:resume_after(ms, thread)
  world.schedule_after(ms / 1000, function() self:resume(thread) end)
end

function Client:dispatch_event(name, ...)
  for _, handler in ipairs(values.deep_copy(self.handlers[name] or {})) do handler(...) end
end

function Client:get_owner(name)
  self.owners[name] = self.owners[name] or { name = name, state = "running", generation = 1 }
  return self.owners[name]
end

function Client:stop_owner(owner_name)
  self:get_owner(owner_name).state = "stopped"
  self:dispatch_event("onClientResourceStop", owner_name)
end

-- Calls `export` on behalf of `owner_name`. A call from a stopped owner means that it was reloaded.
function Client:call_export(owner_name, export, argument)
  local owner, outer_caller = self:get_owner(owner_name), self.caller
  if owner.state == "stopped" then owner.state, owner.generation = "running", owner.generation + 1 end
  self.caller = owner
  local result = self.exports[export](values.deep_copy(argument))
  self.caller = outer_caller
  return result
end

local function add_thread_api(client, globals)
  function globals.CreateThread(callback) client:resume_after(0, coroutine.create(callback)) end
  function globals.SetTimeout(ms, callback)
    client:resume_after(math.max(ms, min_wait_ms), coroutine.create(callback))
  end
  function globals.Wait(ms)
    client:resume_after(math.max(ms or 0, min_wait_ms), (coroutine.running()))
    coroutine.yield()
  end
  function globals.GetGameTimer() return math.floor(world.now_ns / 1e6) end
end

local function add_resource_api(client, globals)
  function globals.exports(name, export) client.exports[name] = export end
  function globals.GetCurrentResourceName() return resource_name end
  function globals.GetInvokingResource() return client.caller and client.caller.name end
  function globals.GetInvokingResourceGeneration() return client.caller and client.caller.generation end
  function globals.GetResourceState(name) return client:get_owner(name).state end
  globals.Open77.resource = sandbox.track_missing_names({
    generation = function(name) return client:get_owner(name).generation end,
  }, "Open77.resource.")
end

local function add_event_api(client, globals, on_triggered_event)
  function globals.AddEventHandler(name, handler)
    client.handlers[name] = client.handlers[name] or {}
    table.insert(client.handlers[name], handler)
  end
  function globals.TriggerEvent(name, ...)
    if client.player.is_removed then return end
    on_triggered_event(name, ...)
    client:dispatch_event(name, ...)
  end
end

-- Runs the --lua-service file. `on_triggered_event(name, ...)` is called for each `TriggerEvent`.
function Client.start(player, on_triggered_event)
  local client = setmetatable({ player = player, exports = {}, handlers = {}, owners = {} }, Client)
  local globals = environment.new()
  add_thread_api(client, globals)
  add_resource_api(client, globals)
  add_event_api(client, globals, on_triggered_event)
  globals.Open77.character =
    sandbox.track_missing_names(characters.make_character_api(player), "Open77.character.")
  globals.Open77.players = sandbox.track_missing_names({ entity = characters.get_entity }, "Open77.players.")
  if not native.has_script("zones") then
    globals.Open77.zones = values.deep_copy(import("lua/library_zones.lua"))
  end
  environment.run_prelude(globals)
  if native.has_script("zones") then environment.run_zones(globals) end

  local chunk
  chunk, client.path = native.load_script("service", globals)
  client:resume(coroutine.create(chunk))
  client:dispatch_event("onClientResourceStart", resource_name)
  return client
end

return Client
