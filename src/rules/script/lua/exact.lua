-- Arithmetic that neither wraps nor rounds. Small integers stay in Lua, and all else goes to `exact`.
local exact, hold = ...
local error, integer, raw_type, maxinteger = error, math.type, type, math.maxinteger
local plus, minus, times, over, power = exact["+"], exact["-"], exact["*"], exact["/"], exact["^"]
local HALF <const> = 1 << 62
local ROOT <const> = 1 << 31
local guards = {}

-- A sum that has wrapped is far from 0, unless both of its terms are. Negating reads a text as a number.
function guards.add(a, b)
  local sum, x = a + b, -a
  if x < HALF and x > -HALF and sum < HALF and sum > -HALF then return sum end
  return plus(a, b)
end

local function subtract(a, b)
  local difference, x = a - b, -a
  if x < HALF and x > -HALF and difference < HALF and difference > -HALF then return difference end
  return minus(a, b)
end

local function multiply(a, b)
  local x, y = -a, -b
  if x < ROOT and x > -ROOT and y < ROOT and y > -ROOT then return x * y end
  return times(a, b)
end
guards.subtract, guards.multiply = subtract, multiply

function guards.divide(a, b)
  if integer(a) and integer(b) and b > 0 and a % b == 0 then return a // b end
  return over(a, b)
end

function guards.divide_down(a, b)
  if b == -1 then return exact["//"](a, b) end
  return a // b
end

function guards.raise(a, b)
  if b == 2 then return multiply(a, a) end
  return power(a, b)
end

function guards.shift_left(a, b)
  if integer(a) and integer(b) and a >= 0 and b >= 0 and a <= maxinteger >> b then return a << b end
  return exact["<<"](a, b)
end

function guards.shift_right(a, b)
  if integer(a) and integer(b) and a >= 0 and b >= 0 then return a >> b end
  return exact[">>"](a, b)
end

local function floor(x) return integer(x) and x or exact.floor(x) end
local function ceil(x) return integer(x) and x or minus(0, exact.floor(minus(0, x))) end

function guards.range(first, last, step)
  if raw_type(last) == "userdata" then
    last = last > maxinteger and maxinteger or last < -maxinteger and -maxinteger or step > 0 and floor(last) or ceil(last)
  end
  if raw_type(first) == "userdata" or raw_type(step) == "userdata" then
    error("a `for` loop starts at a whole number and steps by one; divide with `//`", 0)
  end
  return first, last, step
end

-- Two equal fractions would be two keys.
function guards.key(key)
  if raw_type(key) == "userdata" then error("a number that is a table's key must be whole, and below 2^63", 0) end
  return key
end

function guards.text(text)
  if #text > 256 then hold(#text) end
  return text
end

function guards.keep(kept, slot, value)
  kept[slot] = value
  return value
end

local numerals = {}
function guards.numeral(spelled)
  numerals[spelled] = numerals[spelled] or exact.tonumber(spelled)
  return numerals[spelled]
end

local half = over(1, 2)
local function truncated(x) return x < 0 and ceil(x) or floor(x) end
for _, name in ipairs { "sin", "cos", "exp", "asin", "acos", "log", "pi", "huge" } do math[name] = exact[name] end
math.floor, math.ceil, tonumber = floor, ceil, exact.tonumber
function math.abs(x) return x < 0 and subtract(0, x) or x end
function math.sqrt(x) return power(x, half) end
function math.tan(x) return over(exact.sin(x), exact.cos(x)) end
function math.atan(y, x)
  if x and x <= 0 then error("`math.atan` needs a positive second argument", 0) end
  return exact.atan(over(y, x or 1))
end
function math.fmod(a, b) return minus(a, times(truncated(over(a, b)), b)) end
function math.modf(x) return truncated(x), minus(x, truncated(x)) end
function math.type(x) return raw_type(x) == "userdata" and "float" or integer(x) end
function type(x)
  local kind = raw_type(x)
  return kind == "userdata" and "number" or kind
end
abs = math.abs
return guards
