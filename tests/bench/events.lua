local function new_event(time, kind, till) return {time = time, kind = kind, till = till} end
local Queue = {}
Queue.__index = Queue
function Queue.new() return setmetatable({items = {}}, Queue) end
function Queue:swap(i, j) self.items[i], self.items[j] = self.items[j], self.items[i] end
function Queue:add(event)
  self.items[#self.items + 1] = event
  local i = #self.items
  while i > 1 and self.items[math.floor(i / 2)].time > self.items[i].time do
    self:swap(i, math.floor(i / 2))
    i = math.floor(i / 2)
  end
end
function Queue:take()
  local items, i = self.items, 1
  self:swap(1, #items)
  local first = table.remove(items)
  while 2 * i <= #items do
    local child = 2 * i
    if child + 1 <= #items and items[child + 1].time < items[child].time then child = child + 1 end
    if items[i].time <= items[child].time then break end
    self:swap(i, child)
    i = child
  end
  return first
end
local seed = 1
local function random() seed = seed * 16807 % 2147483647 return seed / 2147483647.0 end

local queue, waiting, served, longest = Queue.new(), {}, 0, 0
for till = 1, 100 do waiting[till] = 0 queue:add(new_event(random(), "arrive", till)) end
while served < 100000 do
  local event = queue:take()
  local till = event.till
  if event.kind == "arrive" then
    waiting[till] = waiting[till] + 1
    longest = math.max(longest, waiting[till])
    queue:add(new_event(event.time + random(), "arrive", till))
    if waiting[till] == 1 then queue:add(new_event(event.time + 0.9 * random(), "leave", till)) end
  else
    waiting[till] = waiting[till] - 1
    served = served + 1
    if waiting[till] > 0 then queue:add(new_event(event.time + 0.9 * random(), "leave", till)) end
  end
end
print(string.format("%d %.3f", longest, queue:take().time))
