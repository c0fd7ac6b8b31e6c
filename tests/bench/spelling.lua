local function new_node() return {children = {}, is_word = false} end
local function insert(node, word)
  for i = 1, #word do
    local letter = word:sub(i, i)
    if not node.children[letter] then node.children[letter] = new_node() end
    node = node.children[letter]
  end
  node.is_word = true
end
local function contains(node, word)
  for i = 1, #word do
    node = node.children[word:sub(i, i)]
    if not node then return false end
  end
  return node.is_word
end
local letters, seed = "etaoinshrdlu", 1
local function random(n) seed = seed * 16807 % 2147483647; return seed % n end
local function random_word()
  local word = ""
  for _ = 1, 3 + random(5) do local k = random(#letters) + 1; word = word .. letters:sub(k, k) end
  return word
end
local function suggestions(root, word)
  local found = {}
  for i = 1, #word do
    local before, after = word:sub(1, i - 1), word:sub(i + 1)
    if contains(root, before .. after) then found[#found + 1] = before .. after end
    for k = 1, #letters do
      local changed = before .. letters:sub(k, k) .. after
      if contains(root, changed) then found[#found + 1] = changed end
    end
  end
  return found
end
local root, total = new_node(), 0
for _ = 1, 5000 do insert(root, random_word()) end
for _ = 1, 15000 do
  local word = random_word()
  if not contains(root, word) then total = total + #suggestions(root, word) end
end
print(total)
