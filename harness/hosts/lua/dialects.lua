-- Lets Lua 5.4 load the FiveM and Luau extensions that are common in config files.
local dialects = {}

local type_annotation = ":[ \t]*[%w_%.]+%??"

-- Quotes FiveM's hash literals and strips Luau's types from function signatures. Preserves line numbers.
local function rewrite_as_lua(text)
  -- FiveM writes a hashed name as `name`. No definition needs the number, so a string will do.
  text = string.gsub(text, "`([%w_%-]+)`", "'%1'")
  text = string.gsub(text, "(%f[%w_]function[%w_%.: \t]*%b())" .. type_annotation, "%1")
  return (string.gsub(text, "(%f[%w_]function[%w_%.: \t]*)(%b())", function(head, parameters)
    return head .. string.gsub(parameters, type_annotation, "")
  end))
end

-- Returns the compiled chunk or raises a syntax error. Valid Lua 5.4 is never rewritten.
function dialects.load(text, name, globals)
  local chunk = load(text, name, "t", globals)
  if chunk then return chunk end
  local rewritten, message = load(rewrite_as_lua(text), name, "t", globals)
  return rewritten or error(message, 0)
end

function dialects.add_functions(globals)
  function globals.math.clamp(value, low, high) return math.min(math.max(value, low), high) end
  function globals.table.freeze(frozen) return frozen end
end

return dialects
