local function count_words(words, rounds)
  local counts, seed = {}, 1
  for _ = 1, rounds do
    seed = seed * 16807 % 2147483647
    local word = words[seed % #words + 1]
    if counts[word] then counts[word] = counts[word] + 1 else counts[word] = 1 end
  end
  local most = 0
  for _, count in pairs(counts) do if count > most then most = count end end
  return most
end
local function toggle(rounds)
  local present, seed, size = {}, 7, 0
  for i = 1, rounds do
    seed = seed * 16807 % 2147483647
    local key = seed % 100000 * 37
    if present[key] then present[key] = nil size = size - 1 else present[key] = i size = size + 1 end
  end
  return size
end
local words = {}
for i = 0, 4999 do words[#words + 1] = "word" .. i end
print(count_words(words, 4000000) + toggle(2000000))
