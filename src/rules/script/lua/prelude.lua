-- Runs before any user's rule, and takes away all that could reach outside, differ from run to
-- run, or keep going where the step counter cannot see it.
local unknown_name, hold, charge = ...
local error, next, type, select, integer, sort = error, next, type, select, math.type, table.sort

local function keep_only(library, prefix, names)
  local kept = {}
  for name in names:gmatch("%S+") do kept[name] = true end
  return function()
    for name in next, library do
      if not kept[name] then library[name] = nil end
    end
    return { __index = function(_, name) unknown_name(prefix, name, library) end }
  end
end

-- Each of these loops inside Lua's own C code, and is charged for that.
local function charged(library, name, steps)
  local plain = library[name]
  library[name] = function(...)
    local cost = steps(...)
    if cost > 32 then charge(cost) end
    return plain(...)
  end
end
local function length(list) return type(list) == "table" and #list or 0 end
local function shifted(list, place) return integer(place) and length(list) - place or 0 end
charged(string, "rep", function(_, count)
  if count > 1 << 24 then error("string.rep is asked for too many copies", 0) end
  return count
end)
charged(table, "insert", function(list, place, ...) return select("#", ...) > 0 and shifted(list, place) or 0 end)
charged(table, "remove", shifted)
charged(table, "sort", function(list) return 50 * length(list) end)
charged(table, "concat", function(list, _, first, last) return 20 * ((last or length(list)) - (first or 1)) end)

for library, names in next, { [string] = "char format lower rep reverse sub upper", [table] = "concat" } do
  for name in names:gmatch("%S+") do
    local plain = library[name]
    library[name] = function(...)
      local text = plain(...)
      if #text > 256 then hold(#text) end
      return text
    end
  end
end
local function held(...)
  if select("#", ...) > 32 then hold(16 * select("#", ...)) end
  return ...
end
local byte, unpack = string.byte, table.unpack
function string.byte(...) return held(byte(...)) end
function table.unpack(...) return held(unpack(...)) end

-- Lua places texts in a table by a seed that changes from run to run.
local function precedes(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  return type(a) == "boolean" and b and not a or type(a) ~= "boolean" and a < b
end
function pairs(list)
  local key = next(list)
  while integer(key) do key = next(list, key) end
  if key == nil then return next, list, nil end
  local keys, place = {}, 0
  for each in next, list do
    if type(each) == "table" or type(each) == "function" then error("`pairs` has no fixed order for such keys", 0) end
    keys[#keys + 1] = each
  end
  sort(keys, precedes)
  return function()
    repeat place = place + 1 until keys[place] == nil or list[keys[place]] ~= nil
    if keys[place] ~= nil then return keys[place], list[keys[place]] end
  end
end

-- No `pcall`, which would catch a limit; no metatables, whose finalisers run uncounted; no string
-- patterns, which can backtrack for ever.
local setmetatable = setmetatable
for library, strip in next, {
  [_G] = keep_only(_G, "", "assert error ipairs math next pairs select string table tonumber tostring type"),
  [string] = keep_only(string, "string.", "byte char format len lower rep reverse sub upper"),
  [table] = keep_only(table, "table.", "concat insert pack remove sort unpack"),
  [math] = keep_only(math, "math.", [[abs acos asin atan ceil cos exp floor fmod huge log max maxinteger
    min mininteger modf pi sin sqrt tan tointeger type ult]]),
} do
  setmetatable(library, strip())
end
abs, max, min = math.abs, math.max, math.min
