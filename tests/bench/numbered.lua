local function partial_sums(size)
  local table, total = {}, 0
  for i = 0, size - 1 do table[i] = i % 7 end
  for _ = 1, 3 do
    for i = 1, size - 1 do table[i] = (table[i] + table[i - 1]) % 1000 end
  end
  for i = 0, 2 * size - 1 do if table[i] then total = total + table[i] end end
  return total
end
local total = 0
for _ = 1, 3 do total = total + partial_sums(200000) end
for _ = 1, 500 do total = total + partial_sums(1000) end
print(total)
