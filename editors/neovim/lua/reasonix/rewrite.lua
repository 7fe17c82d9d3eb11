--- Asks for an edit to some lines, and marks them until the answer comes.
local api = vim.api
local client = require("reasonix.client")
local documents = require("reasonix.documents")
local drafts = require("reasonix.drafts")
local ui = require("reasonix.ui")
local M = {}

local namespace = api.nvim_create_namespace("reasonix.edit")
local running = {} ---@type table<string, string> instructions by turn

local function clear_marks()
  for _, buf in ipairs(next(running) and {} or api.nvim_list_bufs()) do
    api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  end
end

---@param buf integer
---@param first integer
---@param last integer
---@param instruction string
function M.ask(buf, first, last, instruction)
  drafts.instruction = instruction
  client.with_buffer(buf, function()
    api.nvim_buf_set_extmark(buf, namespace, first - 1, 0, { virt_text = { { "Reasonix is editing…", "Comment" } } })
    local argument = { instruction = instruction, uri = documents.uri(buf), range = documents.range(first, last) }
    client.execute("edit", argument, nil, function(message)
      clear_marks()
      ui.warn(message)
    end)
  end)
end

---@param event reasonix.wire.TurnEvent of an edit
function M.on_turn(event)
  if event.kind == "start" then
    running[event.turnId] = event.text or ""
  elseif event.kind == "done" or event.kind == "stopped" or event.kind == "error" then
    if event.kind == "done" and drafts.instruction == running[event.turnId] then
      drafts.instruction = nil
    end
    running[event.turnId] = nil
    clear_marks()
  end
end

function M.reset()
  running = {}
  clear_marks()
end

return M
