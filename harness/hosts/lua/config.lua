-- Runs a game's config files for lint. Returns the entry points that lua_config.cpp calls.
local import = ...
local dialects = import("lua/dialects.lua")
local environment = import("lua/environment.lua")
local key_order = import("lua/key_order.lua")
local sandbox = import("common/sandbox.lua")
local vector3 = import("lua/vector3.lua")

local globals = environment.new()

-- Returns a vector with 2, 3 or 4 coordinates.
local function make_vector(x, y, z, w)
  local result = vector3(x, y, z)
  result.z, result.w = z and result.z, w
  return result
end

local function add_vectors()
  local Vector = getmetatable(vector3())
  function Vector.__index(self, key)
    if key == "xy" then return make_vector(self.x, self.y) end
    if key == "xyz" then return make_vector(self.x, self.y, self.z) end
    return Vector[key]
  end
  for name in string.gmatch("vec vec2 vec3 vec4 vector vector2 vector4", "%S+") do
    globals[name] = make_vector
  end
  globals.Vector2, globals.Vector3 = { new = make_vector }, { new = vector3 }
end

local function start()
  sandbox.log_line = function() end
  add_vectors()
  dialects.add_functions(globals)
  -- Returns the definition unchanged, so that lint finds it.
  globals.Open77.zones =
    sandbox.track_missing_names({ normalize = function(zone) return zone end }, "Open77.zones.")
end

local sources, current_path = {}, nil

-- Runs `source` on the first call, and returns its result. A cyclic `require` returns true.
local function run_once(source)
  if source.result == nil then
    source.result = true
    source.result = dialects.load(source.text, "@" .. source.path, globals)() or true
  end
  return source.result
end

-- Only a file that lint was given can be required.
function globals.require(name)
  local path_suffix = "/" .. string.gsub(tostring(name), "%.", "/") .. ".lua"
  for _, source in ipairs(sources) do
    if string.sub("/" .. source.path, -#path_suffix) == path_suffix then return run_once(source) end
  end
  error("to require " .. tostring(name) .. ", give its file to lint as well", 2)
end

-- Returns a map from each table that is reachable from `root` to a shallow copy of it.
local function snapshot_tables(root)
  local copies, pending = { [root] = {} }, { root }
  while #pending > 0 do
    local original = table.remove(pending)
    for key, value in next, original do
      copies[original][key] = value
      if type(value) == "table" and not copies[value] then
        copies[value] = {}
        table.insert(pending, value)
      end
    end
  end
  return copies
end

local function contains_all_fields(superset, subset)
  for key, value in next, subset do
    local existing = rawget(superset, key)
    local both_nan = existing ~= existing and value ~= value
    if not rawequal(existing, value) and not both_nan then return false end
  end
  return true
end

local function find_unchanged_tables(copies)
  local unchanged = {}
  for original, copy in next, copies do
    if contains_all_fields(original, copy) and contains_all_fields(copy, original) then
      unchanged[original] = true
    end
  end
  return unchanged
end

-- Runs `config_sources`, a list of {path, text}. Returns a list of {name, file, table} for each table that a
-- file returns or assigns to a global, even if a later file replaces it. The list's field `stubs` is the
-- set of the prelude's tables that no file modified.
local function load_configs(config_sources)
  sources = config_sources
  local roots, seen = {}, {}
  local function add_root(name, value)
    if type(value) ~= "table" or seen[value] then return end
    seen[value] = true
    table.insert(roots, { name = tostring(name), file = current_path, table = value })
  end
  for _, value in next, globals do seen[value] = true end
  environment.run_prelude(globals)
  local prelude_snapshot = snapshot_tables(globals)
  for _, source in ipairs(sources) do
    current_path = source.path
    local result = run_once(source)
    for name, value in key_order.next, globals do add_root(name, value) end
    add_root("return", result)
  end
  roots.stubs = find_unchanged_tables(prelude_snapshot)
  return roots
end

-- Replaces a location inside the host with the current file, and adds one if the message has none.
local function format_error(error_value)
  local message = string.gsub(tostring(error_value), "^%[host%][^:]*:%d+: ", "")
  local has_location = string.find(message, "^[^\n]-:%d+: ")
  if current_path and not has_location then message = current_path .. ": " .. message end
  return sandbox.append_missing_names(message)
end

return { start = start, load_configs = load_configs, format_error = format_error }
