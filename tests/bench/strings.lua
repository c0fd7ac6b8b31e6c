local sub, byte = string.sub, string.byte
local function reversed(text)
  local result = ""
  for i = 1, #text do result = sub(text, i, i) .. result end
  return result
end
local function digit_sum(text)
  local sum = 0
  for i = 1, #text do
    local c = byte(text, i)
    if c >= 48 and c <= 57 then sum = sum + c - 48 elseif c == 45 then sum = sum + 1 end
  end
  return sum
end
local total = 0
for i = 0, 249999 do
  local word = "item-" .. i .. "-" .. i % 97
  total = total + digit_sum(word)
  local middle = sub(word, 6, 8)
  if middle == reversed(middle) then total = total + #word end
end
print(total)
