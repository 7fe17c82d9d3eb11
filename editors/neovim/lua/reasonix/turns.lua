--- A turn of a conversation, as its events build it up.
local ui = require("reasonix.ui")
local M = {}

local LIVE_LINES = 8

---@class reasonix.Block: reasonix.wire.Event
---@field result? reasonix.wire.Event of a tool call
---@field mark? string how that ended
---@field output? string[] the last lines of a command that is running

---@class reasonix.Ending: reasonix.wire.Event
---@field model? string
---@field usage? reasonix.wire.Totals
---@field context? reasonix.wire.Context
---@field cause? string
---@field provider? string
---@field files? reasonix.wire.FileChange[]

---@class reasonix.Turn
---@field id? string absent in an older history
---@field prompt string
---@field attached? string[]
---@field blocks reasonix.Block[]
---@field todos? reasonix.wire.Todo[] the latest list
---@field ending? reasonix.Ending
---@field files reasonix.wire.FileChange[] that it changed, less what was undone
---@field undone? boolean
---@field question? reasonix.wire.Question the approval that waits
---@field sent? reasonix.Prompt if it was typed in this Neovim
---@field recall? boolean its prompt came to nothing, and the prompt window was in use

---@param id? string
---@param prompt string
---@param attached? string[]
---@return reasonix.Turn
function M.new(id, prompt, attached)
  return { id = id, prompt = prompt, attached = attached, blocks = {}, files = {} }
end

---@param turn reasonix.Turn
---@param event reasonix.wire.Event
---@return reasonix.Block? call
local function call_of(turn, event)
  return vim.iter(turn.blocks):rfind(function(block)
    return block.callId == event.callId
  end)
end

---@param turn reasonix.Turn
---@param event reasonix.wire.Event
local function append(turn, event)
  table.insert(turn.blocks, event)
end

---@param turn reasonix.Turn
---@param event reasonix.wire.Event
local function extend(turn, event)
  local last = turn.blocks[#turn.blocks]
  if last and last.kind == event.kind then
    last.text = (last.text or "") .. (event.text or "")
  else
    append(turn, event)
  end
end

---@param turn reasonix.Turn
---@param ending reasonix.Ending
local function finish(turn, ending)
  turn.ending, turn.question, turn.files = ending, nil, ending.files or {}
  for _, block in ipairs(turn.blocks) do
    block.mark = block.kind == "tool" and (block.mark or "·") or nil
  end
end

---@type table<string, fun(turn: reasonix.Turn, event: any)> by kind
local take = {
  text = extend,
  reasoning = extend,
  tool = append,
  notice = append,
  retry = append,
  steer = append,
  done = finish,
  stopped = finish,
  error = finish,
}

function take.replace(turn, event)
  for index = #turn.blocks, 1, -1 do
    local kind = turn.blocks[index].kind
    if kind == "tool" or kind == "steer" then
      break
    elseif kind == "text" then
      table.remove(turn.blocks, index)
    end
  end
  append(turn, { kind = "text", text = event.text })
end

function take.toolOutput(turn, event)
  local call = call_of(turn, event)
  if call then
    local lines = vim.list_extend(call.output or {}, ui.lines(((event.text or ""):gsub("\r?\n$", ""))))
    call.output = vim.list_slice(lines, math.max(1, #lines - LIVE_LINES + 1))
  end
end

function take.toolResult(turn, event)
  local call = call_of(turn, event)
  if call then
    call.result, call.output, call.mark = event, nil, event.isError and "✗" or "✓"
  end
end

function take.todos(turn, event)
  turn.todos = event.todos or {}
end

---@param turn reasonix.Turn
---@param event reasonix.wire.Event|reasonix.Ending
function M.add(turn, event)
  if take[event.kind] then
    take[event.kind](turn, event)
  end
end

--- Whether the model has said or done anything in a turn.
---@param turn reasonix.Turn
---@return boolean
function M.answered(turn)
  return vim.iter(turn.blocks):any(function(block)
    return block.kind ~= "notice" and block.kind ~= "retry"
  end)
end

--- A turn from the history. Older ones don't say how each tool call ended.
---@param past reasonix.wire.StoredTurn
---@return reasonix.Turn
function M.stored(past)
  local turn = M.new(past.turnId, past.prompt, past.attached)
  for _, event in ipairs(past.events) do
    M.add(turn, event)
  end
  for _, block in ipairs(turn.blocks) do
    if block.result and block.result.isError == nil then
      block.mark = nil
    end
  end
  M.add(turn, { kind = past.outcome, text = past.error, model = past.model, usage = past.usage, files = past.files })
  return turn
end

return M
