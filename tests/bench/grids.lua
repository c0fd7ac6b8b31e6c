local function filled(n) local row = {} for i = 1, n do row[i] = 0 end return row end
local function matrix(n, salt)
  local rows = {}
  for i = 0, n - 1 do
    local row = {}
    for j = 0, n - 1 do row[j + 1] = (i * salt + j * j) % 10 end
    rows[i + 1] = row
  end
  return rows
end
local function product(a, b, n)
  local c = {}
  for i = 1, n do
    c[i] = filled(n)
    for j = 1, n do
      local sum = 0
      for k = 1, n do sum = sum + a[i][k] * b[k][j] end
      c[i][j] = sum
    end
  end
  return c
end
local function common(x, y, n)
  local best = {}
  for i = 1, n + 1 do best[i] = filled(n + 1) end
  for i = 1, n do
    for j = 1, n do
      if x[i] == y[j] then
        best[i + 1][j + 1] = best[i][j] + 1
      elseif best[i][j + 1] > best[i + 1][j] then
        best[i + 1][j + 1] = best[i][j + 1]
      else
        best[i + 1][j + 1] = best[i + 1][j]
      end
    end
  end
  return best[n + 1][n + 1]
end
local n = 250
local a, b = matrix(n, 3), matrix(n, 7)
local total = product(a, b, n)[18][43]
for i = 1, 60 do total = total + common(a[i], b[i + 1], n) end
print(total)
