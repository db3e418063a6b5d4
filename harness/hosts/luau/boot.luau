-- Returns `add_chunk`, which Node calls for each compiled script, and `run_main`, which it calls last.
local chunks = {}

local function add_chunk(name, chunk)
  chunks[name] = chunk
end

local function run_main()
  return chunks["luau/main.luau"](chunks)
end

return add_chunk, run_main
