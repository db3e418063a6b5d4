-- Loads the user's Lua 5.4 files. Returns the entry points that hosts.cpp calls.
local import = ...
local native = import("native")
local sandbox = import("common/sandbox.lua")
local world = import("common/world.lua")

world.write_line, sandbox.log_line = native.write_line, native.log_line

local function start()
  if native.has_script("zones") then import("lua/zones.lua") end
  if native.has_script("service") then import("lua/service.lua") end
end

return {
  format_error = function(error_value)
    return sandbox.append_missing_names(debug.traceback(tostring(error_value), 2))
  end,
  start = start,
  -- A service runs only once a player joins. This finds one that cannot start before `hello` is answered.
  check_startup = function()
    world.write_line = function() end
    start()
    if native.has_script("service") then import("lua/service.lua").check_startup() end
  end,
  serve_op = world.serve_op,
}
