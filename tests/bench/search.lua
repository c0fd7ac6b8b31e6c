local function make_graph(size, degree)
  local graph, seed = {}, 1
  for node = 1, size do
    local neighbours = {}
    for i = 1, degree do seed = seed * 16807 % 2147483647 neighbours[i] = seed % size + 1 end
    graph[node] = neighbours
  end
  return graph
end
local function filled(size, value)
  local list = {}
  for i = 1, size do list[i] = value end
  return list
end
local function sum_of_distances(graph, start)
  local distance, queue, head, sum = filled(#graph, -1), {start}, 1, 0
  distance[start] = 0
  while head <= #queue do
    local node = queue[head]
    head = head + 1
    sum = sum + distance[node]
    for _, next in ipairs(graph[node]) do
      if distance[next] < 0 then distance[next] = distance[node] + 1 queue[#queue + 1] = next end
    end
  end
  return sum
end
local function count_reachable(graph, start)
  local seen, stack, count = filled(#graph, false), {start}, 0
  while #stack > 0 do
    local node = table.remove(stack)
    if not seen[node] then
      seen[node] = true
      count = count + 1
      for _, next in ipairs(graph[node]) do stack[#stack + 1] = next end
    end
  end
  return count
end
local graph, total = make_graph(5000, 4), 0
for start = 1, 60 do total = total + sum_of_distances(graph, start) + count_reachable(graph, start) end
print(total)
