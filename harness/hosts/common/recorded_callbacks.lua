-- Replays a recorded game's callbacks: `when` ops replace its event handlers, and `hazard.radii` ops the
-- results of its radius functions. Both apply to the next other op, after which unused ones are discarded.
local recorded = {}

local pending_whens, queued_radii = {}, {}
-- The hazards that have a label and have not retired, oldest first.
local live_hazards = {}
local labels = setmetatable({}, { __mode = "k" })

recorded.ops = {
  when = function(op) table.insert(pending_whens, { op = op, skip = op.skip or 0 }) end,
  ["hazard.radii"] = function(op)
    queued_radii[op.hazard] = queued_radii[op.hazard] or { inner = {}, outer = {} }
    for _, queue in pairs(queued_radii[op.hazard]) do table.insert(queue, op) end
  end,
}

function recorded.end_op()
  if pending_whens[1] or next(queued_radii) then pending_whens, queued_radii = {}, {} end
end

function recorded.label_hazard(handle, label, id, seconds)
  table.insert(live_hazards, { handle = handle, label = label, id = id, spawn_seconds = seconds })
  labels[handle] = label
end

local function remove_hazard(handle)
  for index, hazard in ipairs(live_hazards) do
    if hazard.handle == handle then return table.remove(live_hazards, index) end
  end
  return nil
end

-- Returns the `when` ops that `event` triggers, and decrements the skip count of every op that matches it.
function recorded.match_when_ops(event, handle)
  local label = labels[handle]
  if label and event.event == "Hazard.Retired" then remove_hazard(handle) end
  local matches = {}
  for _, pending in ipairs(pending_whens) do
    local op = pending.op
    if op.event == event.event and (op.hazard or label) == label
      and (op.player or event.player) == event.player and (op.name or event.id) == event.id then
      if pending.skip == 0 then table.insert(matches, op) end
      pending.skip = pending.skip - 1
    end
  end
  return matches
end

-- Returns the `hazard.radii` op that supplies `field` ("inner" or "outer"), or nil. A radius function
-- receives only an age, so the hazard is identified by its definition's `id` and its spawn time.
function recorded.get_radii(id, field, spawn_seconds)
  local last_radii = nil
  for _, hazard in ipairs(live_hazards) do
    if hazard.id == id and math.abs(hazard.spawn_seconds - spawn_seconds) < 1e-7 then
      local queue = queued_radii[hazard.label] and queued_radii[hazard.label][field]
      if queue and queue[1] then
        hazard[field] = table.remove(queue, 1)
        return hazard[field]
      end
      last_radii = last_radii or hazard[field]
    end
  end
  return last_radii
end

return recorded
