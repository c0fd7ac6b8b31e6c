local function filled(n) local row = {} for i = 1, n do row[i] = false end return row end
local n, solutions, placed, seed = 10, 0, 0, 1
local columns, rising, falling = filled(n), filled(2 * n), filled(2 * n)
local function place(row)
  if row == n then solutions = solutions + 1 return end
  for c = 1, n do
    if not columns[c] and not rising[row + c] and not falling[row - c + n + 1] then
      columns[c] = true
      rising[row + c] = true
      falling[row - c + n + 1] = true
      placed = placed + 1
      place(row + 1)
      columns[c] = false
      rising[row + c] = false
      falling[row - c + n + 1] = false
    end
  end
end
local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end
for _ = 1, 15 do place(0) end
for _ = 1, 3000000 do placed = placed + random(6) end
print(solutions + placed)
