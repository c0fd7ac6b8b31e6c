-- Methods are copied down, so that an inherited one costs no more than a class's own.
local function class(base)
  local c = {}
  for name, method in pairs(base or {}) do c[name] = method end
  c.__index = c
  return c
end
local function new(c, a, b) local o = setmetatable({}, c) o:init(a, b) return o end

local Shape = class()
function Shape:init() self.weight = 2 end
function Shape:cost() return self:area() * self.weight end
local Rectangle = class(Shape)
function Rectangle:init(width, height) Shape.init(self) self.width = width self.height = height end
function Rectangle:area() return self.width * self.height end
local Square, Frame, Dot = class(Rectangle), class(Rectangle), class(Shape)
function Square:init(side) Rectangle.init(self, side, side) end
function Frame:area() return Rectangle.area(self) - 1 end
function Dot:area() return 1 end

local function make(i)
  local kind = i % 4
  if kind == 0 then return new(Rectangle, i % 10, 3) end
  if kind == 1 then return new(Square, i % 5) end
  if kind == 2 then return new(Frame, 4, i % 7) end
  return new(Dot)
end
local total = 0
for round = 0, 299 do
  local shapes = {}
  for i = 0, 999 do shapes[i + 1] = make(i + round) end
  for _ = 1, 15 do for i = 1, #shapes do total = total + shapes[i]:cost() end end
end
print(total)
