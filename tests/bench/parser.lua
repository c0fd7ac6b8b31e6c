local Number = {}
Number.__index = Number
function Number.new(value) return setmetatable({value = value}, Number) end
function Number:evaluate() return self.value end
local Binary = {}
Binary.__index = Binary
function Binary.new(operator, left, right)
  return setmetatable({operator = operator, left = left, right = right}, Binary)
end
function Binary:evaluate()
  local a, b = self.left:evaluate(), self.right:evaluate()
  if self.operator == "+" then return (a + b) % 10007 end
  if self.operator == "-" then return math.abs(a - b) end
  return a * b % 10007
end
local function is_digit(c) return c >= "0" and c <= "9" end
local function tokenize(text)
  local tokens, i = {}, 1
  while i <= #text do
    local c = text:sub(i, i)
    if is_digit(c) then
      local number = 0
      while i <= #text and is_digit(text:sub(i, i)) do number = number * 10 + text:byte(i) - 48 i = i + 1 end
      tokens[#tokens + 1] = number
    else
      if c ~= " " then tokens[#tokens + 1] = c end
      i = i + 1
    end
  end
  tokens[#tokens + 1] = "end"
  return tokens
end
local Parser = {}
Parser.__index = Parser
function Parser.new(tokens) return setmetatable({tokens = tokens, at = 1}, Parser) end
function Parser:peek() return self.tokens[self.at] end
function Parser:take() self.at = self.at + 1 return self.tokens[self.at - 1] end
function Parser:sum()
  local tree = self:product()
  while self:peek() == "+" or self:peek() == "-" do
    local operator = self:take()
    tree = Binary.new(operator, tree, self:product())
  end
  return tree
end
function Parser:product()
  local tree = self:atom()
  while self:peek() == "*" do self:take() tree = Binary.new("*", tree, self:atom()) end
  return tree
end
function Parser:atom()
  local token = self:take()
  if token ~= "(" then return Number.new(token) end
  local tree = self:sum()
  self:take()
  return tree
end
local seed = 1
local function random(n) seed = seed * 16807 % 2147483647 return seed % n end
local function formula(depth)
  if depth == 0 then return tostring(random(1000)) end
  local left, operator = formula(depth - 1), ({" + ", " - ", " * "})[random(3) + 1]
  local text = left .. operator .. formula(random(depth))
  if random(2) == 0 then return "(" .. text .. ")" end
  return text
end
local formulas, total = {}, 0
for i = 1, 50 do formulas[i] = formula(12) end
for _ = 1, 35 do
  for _, text in ipairs(formulas) do total = total + Parser.new(tokenize(text)):sum():evaluate() end
end
print(total)
