-- Called with the compiled chunks by name: the host's scripts, and the user's files.
-- Returns the entry points that node/main.mjs calls. Each returns nil, or an error message.
local chunks = ...

local import = chunks["common/import.lua"](function(name)
  return chunks[name]
end, { chunks = chunks })

local mailbox = import("luau/mailbox.luau")
local sandbox = import("common/sandbox.lua")
local world = import("common/world.lua")

world.write_line = mailbox.send

-- Any line that the module logs during an op that can sweep counts as the warning that H13 requires.
local may_be_sweeping = false
function sandbox.log_line(line)
  mailbox.send(line)
  if may_be_sweeping then
    world.emit({ event = "Warning" })
  end
end

local function format_error(message)
  return sandbox.append_missing_names(debug.traceback(tostring(message), 2))
end

local function make_protected(callback)
  return function()
    local ok, message = xpcall(callback, format_error)
    return if ok then nil else message
  end
end

local function start()
  import("luau/hazards.luau")
end

local function check_startup()
  import("luau/hazards.luau").attach()
end

local function serve_until_reset()
  for op in mailbox.receive do
    may_be_sweeping = op.op == "hazard.sweep" or op.op == "advance" or op.op == "repeat"
    world.serve_op(op)
  end
end

return make_protected(start), make_protected(check_startup), make_protected(serve_until_reset)
