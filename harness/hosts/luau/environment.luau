-- The globals of a Roblox server module. Returns the function that runs one of the user's files.
local import = ...
local chunks = import("chunks")
local instances = import("luau/instances.luau")
local sandbox = import("common/sandbox.lua")
local make_stub = import("luau/stub.luau")
local world = import("common/world.lua")

local function do_nothing() end

local function return_false()
  return false
end

local globals = sandbox.make_globals("bit32 buffer gcinfo newproxy unpack vector")
globals.Vector3 = import("luau/vector3.luau")
globals.task = table.clone(import("luau/task.luau"))
globals.tick, globals.time = world.get_seconds, world.get_seconds
globals.debug = { traceback = debug.traceback, profilebegin = do_nothing, profileend = do_nothing }
globals.shared = {}
globals.Enum = make_stub("Enum")
globals.script = make_stub("script")
globals.workspace = instances.workspace
globals.game = make_stub("game", {
  Players = instances.players,
  RunService = make_stub("RunService", { IsClient = return_false, IsStudio = return_false }),
  Workspace = instances.workspace,
})

function globals.typeof(value)
  local kind = type(value)
  return if kind == "vector" then "Vector3" elseif instances.is_instance(value) then "Instance" else kind
end

-- For a file that did not compile, `chunks` has the error message. Does nothing for an unknown `name`.
local function run_chunk(name)
  local chunk = chunks[name]
  if type(chunk) == "string" then
    error(chunk, 0)
  end
  return chunk and setfenv(chunk, globals)()
end

local modules = {}

-- The game's instance tree is unknown, so a module is found by the last component of its path.
function globals.require(target)
  local name = if type(target) == "string" then string.match(target, "[^/]*$") else target.Name
  name = string.gsub(tostring(name), "%.luau?$", "")
  if modules[name] == nil then
    modules[name] = if chunks[`sibling {name}`] then run_chunk(`sibling {name}`) else make_stub(name)
  end
  return modules[name]
end

return run_chunk
