-- The world's players and bodies as Roblox Instances. Their properties read the world's current state.
local import = ...
local make_stub = import("luau/stub.luau")
local values = import("common/values.lua")
local world = import("common/world.lua")

local instances = { workspace = make_stub("Workspace", { GetServerTimeNow = world.get_seconds }) }

-- The class names for which `IsA` is true, by class.
local base_classes = {}
for _, names in {
  "Folder Instance",
  "Humanoid Instance",
  "Model PVInstance Instance",
  "Part BasePart PVInstance Instance",
  "Player Instance",
} do
  base_classes[string.match(names, "%S+")] = values.make_set(names)
end
local signals = values.make_set("AncestryChanged CharacterAdded CharacterRemoving Destroying Died")

-- The `class` and `children` of each instance.
local instance_data = setmetatable({}, { __mode = "k" })
local methods = {}

function methods:IsA(class)
  return base_classes[instance_data[self].class][class] == true
end

local function make_child_finder(matches)
  return function(self, name_or_class)
    for _, child in instance_data[self].children do
      if matches(child, name_or_class) then
        return child
      end
    end
    return nil
  end
end

methods.FindFirstChild = make_child_finder(function(child, name)
  return child.Name == name
end)
methods.FindFirstChildOfClass = make_child_finder(function(child, class)
  return child.ClassName == class
end)
methods.FindFirstChildWhichIsA = make_child_finder(methods.IsA)
methods.WaitForChild = methods.FindFirstChild

function methods:GetChildren()
  return table.clone(instance_data[self].children)
end

function methods:GetFullName()
  return self.Name
end

function methods:IsDescendantOf()
  return self.Parent ~= nil
end

-- `Parent` becomes nil when `source`, a body or a player, is removed. `getters` compute the mutable members.
local function new_instance(class, name, source, parent, getters)
  local instance = newproxy(true)
  local children = {}
  local constants = { ClassName = class, Name = name }
  instance_data[instance] = { class = class, children = children }
  if instance_data[parent] then
    table.insert(instance_data[parent].children, instance)
  end
  function getters.Parent()
    return if source.is_removed then nil else parent
  end

  local metatable = getmetatable(instance)
  function metatable.__index(_, key)
    local getter = getters[key]
    if getter then
      return getter()
    end
    local member = methods[key] or constants[key] or methods.FindFirstChild(instance, key)
    return if signals[key] then make_stub(key) else member
  end
  metatable.__tostring = methods.GetFullName
  return instance
end

local function make_constant_getter(value)
  return function()
    return value
  end
end

function instances.to_vector(point)
  return vector.create(point.x, point.y, point.z)
end

local function make_pivot_getter(body)
  return function()
    local position = instances.to_vector(body.position)
    return { Position = position, X = position.X, Y = position.Y, Z = position.Z }
  end
end

local function new_part(name, body, parent)
  local pivot = make_pivot_getter(body)
  return new_instance("Part", name, body, parent, {
    Position = function()
      return instances.to_vector(body.position)
    end,
    CFrame = pivot,
    GetPivot = make_constant_getter(pivot),
  })
end

local function new_model(name, body, getters)
  getters.GetPivot = make_constant_getter(make_pivot_getter(body))
  return new_instance("Model", name, body, instances.workspace, getters)
end

local function new_character(name, body)
  local getters = {}
  local model = new_model(name, body, getters)
  getters.PrimaryPart = make_constant_getter(new_part("HumanoidRootPart", body, model))
  new_instance("Humanoid", "Humanoid", body, model, {
    Health = function()
      return if body.alive then 100 else 0
    end,
    MaxHealth = make_constant_getter(100),
    RootPart = getters.PrimaryPart,
  })
  return model
end

function instances.get_character(player)
  local body = player.body
  if body and not body.instance then
    body.instance = new_character(player.name, body)
  end
  return body and body.instance
end

function instances.get_player_instance(player)
  player.instance = player.instance or new_instance("Player", player.name, player, instances.players, {
    UserId = make_constant_getter(player.id),
    Character = function()
      return instances.get_character(player)
    end,
  })
  return player.instance
end

function instances.get_entity_instance(body)
  body.instance = body.instance
    or if body.kind == "part" then new_part("Part", body, instances.workspace)
      elseif body.kind == "model" then new_model("Model", body, {})
      else new_instance("Folder", "Folder", body, instances.workspace, {})
  return body.instance
end

function instances.make_destroyed_part()
  local body = { kind = "part", is_removed = true, position = { x = 0, y = 0, z = 0 } }
  return instances.get_entity_instance(body)
end

function instances.get_players()
  local list = world.get_sorted_players()
  for index, player in list do
    list[index] = instances.get_player_instance(player)
  end
  return list
end

instances.players = make_stub("Players", { GetPlayers = instances.get_players })

function instances.is_instance(value)
  return instance_data[value] ~= nil
end

return instances
