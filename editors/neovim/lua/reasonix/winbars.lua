--- The 'winbar' of each of the chat's windows.
local attachment = require("reasonix.attachment")
local chat = require("reasonix.chat")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

---@return string
function M.transcript()
  local total = { totalTokens = 0, cost = {} }
  for _, turn in ipairs(chat.turns()) do
    local usage = turn.ending and turn.ending.usage or { totalTokens = 0 }
    total.totalTokens = total.totalTokens + usage.totalTokens
    for currency, amount in pairs(usage.cost or {}) do
      total.cost[currency] = (total.cost[currency] or 0) + amount
    end
  end
  local model = status.current and status.current.model or "Reasonix"
  return (" %%<%s%%= %s "):format(ui.literal(model), total.totalTokens > 0 and ui.literal(ui.usage(total)) or "")
end

---@return string
function M.prompt()
  local turn, label = chat.active(), attachment.describe(attachment.current)
  local keys = "<C-s> send"
  if turn then
    keys = (turn.approval or turn.proposals[1]) and "ga yes · gr no" or "<C-c> stop"
  end
  return (" %%<%s%%= %s "):format(label and "With " .. ui.literal(label) or "Prompt", keys)
end

return M
