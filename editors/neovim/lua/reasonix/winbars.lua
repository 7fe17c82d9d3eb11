--- The 'winbar' of each of the chat's windows.
local attachment = require("reasonix.attachment")
local chat = require("reasonix.chat")
local pending = require("reasonix.pending")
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
  local current = status.current or {}
  local model = current.unusable and "No model" or current.model or "Reasonix"
  return (" %%<%s%%= %s "):format(ui.literal(model), ui.literal(total()))
end

--- How full the model's window is.
---@return string?
local function context()
  local turn = vim.iter(chat.turns()):rfind(function(other)
    return other.ending and other.ending.context
  end)
  local used, window =
    vim.tbl_get(turn or {}, "ending", "context", "used"), vim.tbl_get(turn or {}, "ending", "context", "window")
  return window and ("Context %d%% full"):format(math.ceil(100 * used / window))
    or used and ("Context: %d tokens"):format(used)
end

---@return string
function M.prompt()
  local turn, attached, replaced = chat.active(), attachment.label(), require("reasonix.retry").replaced()
  local left, keys = attached and "With " .. attached or context() or "Prompt", "<C-s> send"
  if replaced > 0 then
    left, keys = ("Replaces %d turn%s"):format(replaced, replaced > 1 and "s" or ""), "gE cancel"
  elseif turn then
    left = attached and left or "Prompt"
    keys = (turn.question or pending.with("turnId", turn.id)[1]) and "ga yes · gr no" or "<C-t> steer · <C-c> stop"
  end
  local first, rest = ui.literal(left):match("^(%S+ ?)(.*)$") -- A narrow window cuts what follows the first word.
  return (" %s%%<%s%%= %s "):format(first, rest, keys)
end

return M
