local sqrt = math.sqrt
local Planet = {}
Planet.__index = Planet
function Planet.new(x, y, vx, vy, mass) return setmetatable({x = x, y = y, vx = vx, vy = vy, mass = mass}, Planet) end
function Planet:fall_toward(other, time)
  local dx, dy = other.x - self.x, other.y - self.y
  local distance = sqrt(dx * dx + dy * dy + 0.01)
  local pull = time * other.mass / (distance * distance * distance)
  self.vx = self.vx + dx * pull
  self.vy = self.vy + dy * pull
end
function Planet:move(time) self.x = self.x + self.vx * time; self.y = self.y + self.vy * time end
local planets = {Planet.new(0.0, 0.0, 0.0, 0.0, 1000.0)}
for i = 1, 7 do planets[#planets + 1] = Planet.new(10.0 * i, 0.0, 0.0, sqrt(100.0 / i), 0.1) end
for _ = 1, 100000 do
  for _, planet in ipairs(planets) do
    for _, other in ipairs(planets) do if other ~= planet then planet:fall_toward(other, 0.001) end end
  end
  for _, planet in ipairs(planets) do planet:move(0.001) end
end
print(string.format("%.3f %.3f", planets[2].x, planets[8].y))
