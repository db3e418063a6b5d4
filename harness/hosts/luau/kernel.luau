-- The kernel that is passed to `Hazards.attach`: a synchronous bus and a scheduler.
local import = ...
local instances = import("luau/instances.luau")
local recorded = import("common/recorded_callbacks.lua")
local world = import("common/world.lua")

local Bus, Scheduler = {}, {}
local Priority = { Critical = -2, High = -1, Normal = 0, Low = 1 }
local kernel = { Bus = Bus, Scheduler = Scheduler, Priority = Priority }

-- Copied on write, so that a handler may subscribe or disconnect during a publish.
local subscriptions = {}

function Bus.subscribe(_, topic, handler)
  local connection = { Connected = true }
  local subscription = { topic = topic, prefix = string.match(topic, "^(.*)%*$"), handler = handler }
  subscriptions = table.clone(subscriptions)
  table.insert(subscriptions, subscription)
  function connection.disconnect()
    if connection.Connected then
      connection.Connected, subscription.handler = false, nil
      subscriptions = table.clone(subscriptions)
      table.remove(subscriptions, table.find(subscriptions, subscription))
    end
  end
  connection.Disconnect = connection.disconnect
  return connection
end

local function get_number_field(object, field, topic)
  local number = object and object[field]
  return if type(number) == "number" then number else error(`{topic} was published without a {field}`, 3)
end

function Bus.publish(_, topic, ...)
  local handle, occupant = ...
  if topic == "Hazard.Spawned" then
    local id = get_number_field(handle, "Id", topic)
    if world.last_spawn_op and world.last_spawn_op.as then
      recorded.label_hazard(handle, world.last_spawn_op.as, id, world.get_seconds())
    end
    world.publish({ event = topic, serial = get_number_field(handle, "Serial", topic), id = id }, handle)
  elseif topic == "Hazard.Retired" then
    world.publish({ event = topic, serial = get_number_field(handle, "Serial", topic) }, handle)
  elseif topic == "Hazard.Entered" or topic == "Hazard.Left" then
    local player = get_number_field(occupant, "UserId", topic)
    local serial = get_number_field(handle, "Serial", topic)
    world.publish({ event = topic, serial = serial, player = player }, handle)
  end
  for _, subscription in subscriptions do
    local is_match = subscription.topic == topic
      or (subscription.prefix and string.find(topic, subscription.prefix, 1, true) == 1)
    if is_match and subscription.handler then
      subscription.handler(topic, ...)
    end
  end
end

local function make_job_handle(job)
  local function cancel()
    world.cancel_job(job)
  end
  return { cancel = cancel, Cancel = cancel }
end

function Scheduler.every(_, seconds, run, priority)
  local last_run_ns = world.now_ns
  return make_job_handle(world.schedule_every(seconds, function()
    local elapsed = (world.now_ns - last_run_ns) / 1e9
    last_run_ns = world.now_ns
    run(elapsed)
  end, priority))
end

function Scheduler.after(_, seconds, run, priority)
  return make_job_handle(world.schedule_after(seconds, run, priority))
end

local function get_session(player)
  player.session = player.session or { Player = instances.get_player_instance(player) }
  return player.session
end

function kernel.getSession(_, occupant)
  local player = world.players[occupant.UserId]
  return player and get_session(player)
end

function world.hooks.on_forgive(player)
  Bus:publish("AntiExploit.Forgive", instances.get_player_instance(player))
end

function world.hooks.on_leave(player)
  Bus:publish("Kernel.SessionEnd", get_session(player))
end

return kernel
