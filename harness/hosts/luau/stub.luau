-- A stub for any part of a game that the host lacks. Indexing or calling a stub returns another stub.
local import = ...
local values = import("common/values.lua")

local lookup_methods = values.make_set("FindFirstAncestor FindFirstChild FindService GetService WaitForChild")

local Stub = {}

local function make_stub(name, members)
  members = members or {}
  members.Name = name
  return setmetatable(members, Stub)
end

local function get_child(parent, name)
  return parent[name]
end

function Stub:__index(name)
  self[name] = if lookup_methods[name] then get_child else make_stub(name, { Parent = self })
  return self[name]
end

function Stub:__call()
  return make_stub(self.Name)
end

function Stub:__tostring()
  return `a stub for {self.Name}`
end

function Stub.__iter()
  return next, {}
end

return make_stub
