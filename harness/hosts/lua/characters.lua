-- The client's `Open77.character` and `Open77.players.entity`.
local import = ...
local vector3 = import("lua/vector3.lua")
local world = import("common/world.lua")

local characters = {}

-- Character ids start above every entity id of a scenario. They step by 2, to be exact as floats.
local last_entity_id = 1 << 53
local bodies_by_entity = {}

function characters.get_entity(player_id)
  local body = world.players[player_id] and world.players[player_id].body
  if not body then return nil end
  if not body.entity then
    last_entity_id = last_entity_id + 2
    body.entity, bodies_by_entity[last_entity_id] = last_entity_id, body
  end
  return body.entity
end

-- Returns `Open77.character` for the client of `player`.
function characters.make_character_api(player)
  local function get_state(entity)
    local is_local = entity == nil or entity == 0
    local body = world.entities[entity] or bodies_by_entity[entity]
    if is_local then body = player.body end
    if not body or body.is_removed then return is_local and { attached = false } or nil end
    return {
      -- A dead character is detached only if it is the local player's (S5, S7).
      attached = body ~= player.body or body.alive,
      position = vector3(body.position.x, body.position.y, body.position.z),
      yaw = body.yaw * 1.0,
    }
  end

  local function get_position(entity)
    local found = (get_state(entity) or {}).position
    if not found then return nil end
    return found.x, found.y, found.z
  end

  return { state = get_state, position = get_position }
end

return characters
