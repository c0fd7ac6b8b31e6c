local size = 48
local function neighbours(board, row, column)
  local count = 0
  for dr = -1, 1 do
    for dc = -1, 1 do
      if (dr ~= 0 or dc ~= 0) and board[(row + dr - 1) % size + 1][(column + dc - 1) % size + 1] then count = count + 1 end
    end
  end
  return count
end
local function step(board)
  local next = {}
  for row = 1, size do
    local cells = {}
    for column = 1, size do
      local count = neighbours(board, row, column)
      cells[column] = count == 3 or (count == 2 and board[row][column])
    end
    next[row] = cells
  end
  return next
end
local board, seed, alive = {}, 1, 0
for row = 1, size do
  board[row] = {}
  for column = 1, size do seed = seed * 16807 % 2147483647 board[row][column] = seed % 3 == 0 end
end
for _ = 1, 130 do board = step(board) end
for _, cells in ipairs(board) do for _, cell in ipairs(cells) do if cell then alive = alive + 1 end end end
print(alive)
