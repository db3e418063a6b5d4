-- The globals that every user script starts with, and the hint about missing globals in its error messages.
local import = ...
local values = import("common/values.lua")
local world = import("common/world.lua")

local sandbox = {
  -- Writes a line to standard error. Set by the host.
  log_line = nil,
}

local max_reported_names = 5
local epoch_seconds = 1700000000

-- Reading an undefined name is not an error (`X = X or {}` does it), but it often causes a later one.
local missing_reads = {}
sandbox.missing_read_count = 0

-- Records each read of an undefined key of `container` as `prefix .. key`. Returns `container`.
function sandbox.track_missing_names(container, prefix)
  return setmetatable(container, {
    __index = function(_, key)
      if type(key) ~= "string" then return nil end
      sandbox.missing_read_count = sandbox.missing_read_count + 1
      local name = prefix .. key
      missing_reads[name] =
        { name = name, container = container, key = key, sequence_number = sandbox.missing_read_count }
      return nil
    end,
  })
end

-- Appends to `message` the names that were read and are still undefined, most recent first.
function sandbox.append_missing_names(message)
  local missing, names = {}, {}
  for _, read in pairs(missing_reads) do
    if rawget(read.container, read.key) == nil then table.insert(missing, read) end
  end
  if #missing == 0 then return message end
  table.sort(missing, function(a, b) return a.sequence_number > b.sequence_number end)
  for index = 1, math.min(#missing, max_reported_names) do
    names[index] = "`" .. missing[index].name .. "`"
  end
  return message .. "\nThe file read " .. table.concat(names, ", ") .. ", which this host does not define. "
    .. "Define the globals that your game supplies in a separate file, and pass it with --prelude FILE."
end

function sandbox.print(...)
  local parts = table.pack(...)
  for index = 1, parts.n do parts[index] = tostring(parts[index]) end
  sandbox.log_line(table.concat(parts, "\t"))
end

local function get_time() return epoch_seconds + math.floor(world.get_seconds()) end

local function format_date(format, timestamp)
  local utc_format = string.gsub(format or "%c", "^!?", "!")
  return os.date(utc_format, timestamp or get_time())
end

math.randomseed(0)

-- Returns a new global table. `extra_names` lists language-specific globals to include, separated by spaces.
function sandbox.make_globals(extra_names)
  local globals = {
    print = sandbox.print,
    warn = sandbox.print,
    -- Not a copy, so that a function that a script adds to it becomes a string method.
    string = string,
    os = sandbox.track_missing_names(
      { clock = world.get_seconds, time = get_time, date = format_date, difftime = os.difftime }, "os."),
  }
  local shared = "_VERSION assert coroutine error getmetatable ipairs math next pairs pcall rawequal "
    .. "rawget rawlen rawset select setmetatable table tonumber tostring type utf8 xpcall "
  for name in string.gmatch(shared .. extra_names, "%S+") do globals[name] = values.deep_copy(_G[name]) end
  -- Without an argument, Lua 5.4 would seed from the real clock.
  globals.math.randomseed = function(seed, ...) return math.randomseed(seed or 0, ...) end
  globals._G = globals
  return sandbox.track_missing_names(globals, "")
end

return sandbox
