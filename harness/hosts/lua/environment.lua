-- The globals that an Open77 script has on both the server and the client.
local import = ...
local native = import("native")
local key_order = import("lua/key_order.lua")
local sandbox = import("common/sandbox.lua")
local vector3 = import("lua/vector3.lua")
local world = import("common/world.lua")

local environment = {}

function environment.new()
  local globals = sandbox.make_globals("collectgarbage")
  globals.next, globals.pairs, globals.tostring = key_order.next, key_order.pairs, key_order.tostring
  globals.vector3 = vector3
  -- Text only: crafted bytecode can escape any sandbox.
  function globals.load(text, name, _, chunk_globals)
    return load(text, name, "t", chunk_globals or globals)
  end
  local log = sandbox.print
  globals.Open77 = sandbox.track_missing_names({
    log = { debug = log, info = log, warn = log, error = log },
    time = { monotonic = world.get_seconds },
  }, "Open77.")
  return globals
end

function environment.run_prelude(globals)
  if native.has_script("prelude") then native.load_script("prelude", globals)() end
end

-- Runs the --lua-zones file, and returns its module, which is then also `Open77.zones`.
function environment.run_zones(globals)
  local chunk, path = native.load_script("zones", globals)
  local zones = chunk()
  if type(zones) ~= "table" or not zones.contains then zones = rawget(globals.Open77, "zones") end
  for _, name in ipairs({ "contains", "normalize", "bounds" }) do
    if type(zones) ~= "table" or not zones[name] then
      error(path .. " must set Open77.zones, or return a table, with the function `" .. name .. "`", 0)
    end
  end
  globals.Open77.zones = zones
  return zones
end

return environment
