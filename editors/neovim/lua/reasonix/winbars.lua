--- The 'winbar' of each of the chat's windows.
local attachment = require("reasonix.attachment")
local chat = require("reasonix.chat")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

--- The tokens and the cost of the whole conversation.
---@return string
local function total()
  local tokens, cost = 0, {}
  for _, turn in ipairs(chat.turns()) do
    local usage = turn.ending and turn.ending.usage
    tokens = tokens + (usage and usage.totalTokens or 0)
    for currency, amount in pairs(usage and usage.cost or {}) do
      cost[currency] = (cost[currency] or 0) + amount
    end
  end
  local parts = { tokens > 0 and ("%d tokens"):format(tokens) or nil }
  for currency, amount in vim.spairs(cost) do
    table.insert(parts, ("%.4f %s"):format(amount, currency))
  end
  return table.concat(parts, " · ")
end

---@return string
function M.transcript()
  local model = status.current and status.current.model or "Reasonix"
  return (" %%<%s%%= %s "):format(ui.literal(model), ui.literal(total()))
end

---@return string
function M.prompt()
  local turn, label = chat.active(), attachment.describe(attachment.current)
  local keys = "<C-s> send"
  if turn then
    keys = (turn.question or turn.proposals[1]) and "ga yes · gr no" or "<C-c> stop"
  end
  return (" %%<%s%%= %s "):format(label and "With " .. ui.literal(label) or "Prompt", keys)
end

return M
