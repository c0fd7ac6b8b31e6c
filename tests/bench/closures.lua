local function counter() local n = 0 return function() n = n + 1 return n end end
local function adder(k) return function(x) return x + k end end
local function compose(f, g) return function(x) return g(f(x)) end end
local function fold(items, f, start)
  local result = start
  for i = 1, #items do result = f(result, items[i]) end
  return result
end
local items, total = {}, 0
for i = 0, 19 do items[#items + 1] = i end
for round = 0, 199999 do
  local tick, shift = counter(), compose(adder(round), adder(1))
  total = total + fold(items, function(sum, x) return sum + shift(x) % 7 + tick() end, 0)
end
print(total)
