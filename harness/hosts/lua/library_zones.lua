-- `Open77.zones` implemented by the library, for a service that is hosted without a geometry module.
local import = ...
local native = import("native")
local values = import("common/values.lua")

local zones = {}

-- The library's zone for each prepared table. A copy of such a table is prepared again as a definition.
local native_zones = setmetatable({}, { __mode = "k" })

function zones.normalize(definition)
  if native_zones[definition] then return definition end
  local zone, fields = native.prepare_zone(definition)
  if not zone then return nil, fields end
  local prepared = values.deep_copy(definition)
  for name, value in pairs(fields) do prepared[name] = values.non_finite[value] or value end
  for name, value in pairs(fields.bounds) do prepared.bounds[name] = values.non_finite[value] or value end
  if prepared.shape == "poly" then
    prepared.count = #prepared.points
  elseif prepared.shape == "combo" then
    prepared.count, prepared.parts = #prepared.zones, {}
    for index, child in ipairs(prepared.zones) do prepared.parts[index] = zones.normalize(child) end
  end
  local attach = prepared.attach
  if attach then
    local offset = attach.offset or { x = 0, y = 0, z = 0 }
    attach.offsetX, attach.offsetY, attach.offsetZ = offset.x, offset.y, offset.z
    attach.followHeading = attach.followHeading == true
  end
  native_zones[prepared] = zone
  return prepared
end

function zones.contains(zone, point, options)
  local prepared, token = zones.normalize(zone)
  if not prepared then return nil, token end
  return native.zone_contains(native_zones[prepared], point, options)
end

function zones.bounds(zone)
  local prepared, token = zones.normalize(zone)
  if not prepared then return nil, token end
  return values.deep_copy(prepared.bounds)
end

return zones
