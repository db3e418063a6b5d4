-- Passes values to and from Node through a shared buffer. node/mailbox.mjs describes the format.
local NIL, FALSE, TRUE, NUMBER, STRING, LIST, RECORD, EVENT = 0, 1, 2, 3, 4, 5, 6, 7

local shared_buffer = buffer.create(256 * 1024)
local max_string_bytes = 64 * 1024
local offset = 0

-- Node locates the buffer in Luau's memory by this fill byte, and intercepts `os.time` as a signal.
buffer.fill(shared_buffer, 0, 0xA5)
local signal_node = os.time

local function write_tag(tag)
  buffer.writeu8(shared_buffer, offset, tag)
  offset += 1
end

local function write_value(value)
  local kind = type(value)
  if kind == "string" then
    local size = math.min(#value, max_string_bytes)
    buffer.writeu8(shared_buffer, offset, STRING)
    buffer.writeu32(shared_buffer, offset + 1, size)
    buffer.writestring(shared_buffer, offset + 5, value, size)
    offset += 5 + size
  elseif kind == "number" then
    buffer.writeu8(shared_buffer, offset, NUMBER)
    buffer.writef64(shared_buffer, offset + 1, value)
    offset += 9
  elseif kind == "table" then
    local is_list = value[1] ~= nil or next(value) == nil
    write_tag(if is_list then LIST else RECORD)
    for key, member in value do
      if not is_list then
        write_value(key)
      end
      write_value(member)
    end
    write_tag(NIL)
  elseif kind == "boolean" then
    write_tag(if value then TRUE else FALSE)
  else
    write_value(tostring(value))
  end
end

local function read_value()
  local tag = buffer.readu8(shared_buffer, offset)
  offset += 1
  if tag == STRING then
    local size = buffer.readu32(shared_buffer, offset)
    offset += 4 + size
    return buffer.readstring(shared_buffer, offset - size, size)
  elseif tag == NUMBER then
    offset += 8
    return buffer.readf64(shared_buffer, offset - 8)
  elseif tag == LIST or tag == RECORD then
    local members = {}
    for first in read_value do
      if tag == LIST then
        table.insert(members, first)
      else
        members[first] = read_value()
      end
    end
    return members
  end
  return if tag == NIL then nil else tag == TRUE
end

-- One op can emit 100,000s of these events. A fixed layout halves the time that takes.
local event_kinds = {
  CKHZ_Spawn = 0,
  CKHZ_Retire = 1,
  ["Hazard.Spawned"] = 2,
  ["Hazard.Entered"] = 3,
  ["Hazard.Left"] = 4,
  ["Hazard.Retired"] = 5,
}

local function write_event(kind, event)
  buffer.writeu8(shared_buffer, 0, EVENT)
  buffer.writeu8(shared_buffer, 1, kind)
  buffer.writef64(shared_buffer, 2, event.t)
  if event.payload then
    buffer.copy(shared_buffer, 10, event.payload)
  else
    buffer.writef64(shared_buffer, 10, event.serial)
    buffer.writef64(shared_buffer, 18, event.id or event.player or 0)
  end
end

local mailbox = {}

-- A table is a line of the protocol, and a string is a line for standard error.
function mailbox.send(value)
  local kind = type(value) == "table" and event_kinds[value.name or value.event]
  if kind then
    write_event(kind, value)
  else
    offset = 0
    write_value(value)
  end
  signal_node()
end

-- Returns the next op, or nil at a reset and at the end of the input.
function mailbox.receive()
  buffer.writeu8(shared_buffer, 0, NIL)
  signal_node()
  offset = 0
  return read_value()
end

return mailbox
