local function random_list(n, seed)
  local items = {}
  for i = 1, n do
    seed = seed * 16807 % 2147483647
    items[i] = seed % 1000000
  end
  return items
end
local function quicksort(a, low, high)
  if low >= high then return end
  local pivot, i, j = a[low], low, high
  while i <= j do
    while a[i] < pivot do i = i + 1 end
    while a[j] > pivot do j = j - 1 end
    if i <= j then
      a[i], a[j] = a[j], a[i]
      i = i + 1
      j = j - 1
    end
  end
  quicksort(a, low, j)
  quicksort(a, i, high)
end
local function insertion_sort(a, before)
  for i = 2, #a do
    local x, j = a[i], i - 1
    while j >= 1 and before(x, a[j]) do a[j + 1] = a[j] j = j - 1 end
    a[j + 1] = x
  end
end
local many, few = random_list(400000, 1), random_list(4000, 2)
quicksort(many, 1, #many)
insertion_sort(few, function(x, y) return x > y end)
print(many[1001] + few[1001])
