-- Roblox's `task`, on the virtual clock.
local import = ...
local sandbox = import("common/sandbox.lua")
local world = import("common/world.lua")

local task = {}

local frame_seconds = 1 / 60

local function to_thread(callback)
  return if type(callback) == "thread" then callback else coroutine.create(callback)
end

-- As on Roblox, an error ends only the thread that raised it. Modules rely on this to log and continue.
function task.spawn(callback, ...)
  local thread = to_thread(callback)
  if coroutine.status(thread) == "suspended" then
    local ok, message = coroutine.resume(thread, ...)
    if not ok then
      sandbox.log_line(sandbox.append_missing_names(debug.traceback(thread, tostring(message))))
    end
  end
  return thread
end

local function spawn_after(seconds, callback, ...)
  local thread, arguments = to_thread(callback), table.pack(...)
  world.schedule_after(seconds, function()
    task.spawn(thread, table.unpack(arguments, 1, arguments.n))
  end)
  return thread
end

local function get_delay_seconds(seconds)
  return if seconds and seconds > 0 then seconds else frame_seconds
end

function task.defer(callback, ...)
  return spawn_after(0, callback, ...)
end

function task.delay(seconds, callback, ...)
  return spawn_after(get_delay_seconds(seconds), callback, ...)
end

function task.wait(seconds)
  local start_seconds = world.get_seconds()
  task.delay(seconds, coroutine.running())
  coroutine.yield()
  return world.get_seconds() - start_seconds
end

task.cancel = coroutine.close

return task
