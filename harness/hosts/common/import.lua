-- The module loader of the host scripts. Each module runs once, with `import` as its argument.
-- The scripts in this directory use only the common subset of Lua 5.4 and Luau.
local load_script, loaded = ...

local function import(name)
  if loaded[name] == nil then loaded[name] = load_script(name)(import) end
  return loaded[name]
end

return import
