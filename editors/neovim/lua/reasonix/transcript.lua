--- How a conversation reads, as Markdown.
local endings = require("reasonix.endings")
local pages = require("reasonix.page")
local remedies = require("reasonix.remedies")
local ui = require("reasonix.ui")
local M = {}

local paragraph = pages.paragraph

--- The lines of Markdown, with any code fence that it leaves open closed.
---@param text? string
---@return string[]
local function markdown(text)
  local lines, open = vim.split(text or "", "\r?\n", { trimempty = true }), nil
  for _, line in ipairs(lines) do
    local fence, rest = line:match("^(%s*```+)([^`]*)$")
    if fence and not open then
      open = fence
    elseif fence and open and #vim.trim(fence) >= #vim.trim(open) and vim.trim(rest) == "" then
      open = nil
    end
  end
  return vim.list_extend(lines, { open })
end

---@param page reasonix.Page
---@param text? string
---@param attached? string[]
local function add_prompt(page, text, attached)
  paragraph(
    page,
    { ui.one_line("## You" .. (attached and attached[1] and " · " .. table.concat(attached, ", ") or "")) }
  )
  paragraph(page, markdown(text))
end

---@param page reasonix.Page
---@param call reasonix.Block
local function add_call(page, call)
  local heading = ui.one_line(("▸ %s %s %s"):format(call.mark or "…", call.name, call.subject or ""))
  local body = call.result and (call.arguments or "") .. "\n\n" .. (call.result.text or "")
    or call.output and table.concat(call.output, "\n")
  local group = call.mark == "✗" and "DiagnosticError" or "Comment"
  paragraph(page, vim.list_extend({ heading }, body and ui.fenced(body) or {}), group, call.result ~= nil)
end

---@param page reasonix.Page
---@param turn reasonix.Turn
local function add_blocks(page, turn)
  local previous
  for index, block in ipairs(turn.blocks) do
    if block.kind == "text" then
      paragraph(page, markdown(block.text))
    elseif block.kind == "notice" or block.kind == "retry" then
      paragraph(page, { ui.one_line(block.text) }, block.kind == "retry" and "WarningMsg" or "Comment")
    elseif block.kind == "reasoning" then
      local finished = index < #turn.blocks or turn.ending ~= nil
      paragraph(page, vim.list_extend({ "▸ Reasoning" }, markdown(block.text)), "Comment", finished)
    elseif block.kind == "steer" then
      add_prompt(page, block.text, block.attached)
      paragraph(page, { "## Reasonix" })
    else
      if previous == "tool" then -- Calls in a row form one list.
        table.remove(page.lines)
      end
      add_call(page, block)
    end
    previous = block.kind
  end
end

---@type table<reasonix.wire.TodoStatus, reasonix.Chunk>
local boxes = { completed = { "✓ ", "Comment" }, in_progress = { "● ", "Title" }, pending = { "○ " } }

---@param page reasonix.Page
---@param todos reasonix.wire.Todo[]
local function add_todos(page, todos)
  for _, todo in ipairs(todos) do
    local box = boxes[todo.status] or boxes.pending
    pages.row(page, { { box[1] .. ui.one_line(todo.content), box[2] } })
  end
  vim.list_extend(page.lines, { todos[1] and "" })
end

---@param page reasonix.Page
---@param prompts reasonix.Prompt[]
local function add_steering(page, prompts)
  for _, prompt in ipairs(prompts) do
    add_prompt(page, prompt.text)
    paragraph(page, { "The model gets this before its next step." }, "Comment")
  end
end

---@class reasonix.Transcript: reasonix.Page
---@field starts integer[] the first line of each turn

---@param conversation reasonix.Conversation
---@param steering reasonix.Prompt[] that wait to join its running turn
---@return reasonix.Transcript
function M.page(conversation, steering)
  local page, running = pages.new(), false ---@cast page reasonix.Transcript
  page.starts = {}
  for index, turn in ipairs(conversation.turns) do
    page.starts[index] = #page.lines + 1
    add_prompt(page, turn.prompt, turn.attached)
    if running and not turn.ending and not turn.blocks[1] then
      paragraph(page, { "Queued." }, "Comment")
    else
      paragraph(page, { "## Reasonix" })
      add_blocks(page, turn)
      add_todos(page, turn.todos or {})
      endings.add(page, conversation, turn)
    end
    if not running and not turn.ending then
      add_steering(page, steering)
      running = true
    end
  end
  if not running then
    add_steering(page, steering)
  end
  table.remove(page.lines)
  return page
end

local usual_keys = {
  { "<CR>", "send (<C-s> in Insert mode)" },
  { "<C-c>", "stop" },
  { "<Up>", "earlier prompts" },
  { "gb", "attach the buffer, or not" },
  { "gn", "new chat" },
  { "gh", "history" },
  { "gm", "model" },
  { "q", "close" },
}

--- What an empty chat shows.
---@param status? reasonix.wire.Status
---@return reasonix.Page
function M.welcome(status)
  local page = pages.new()
  if status and status.unusable then
    paragraph(page, { ui.one_line("The model can't be used yet: " .. status.unusable) }, "WarningMsg")
    paragraph(page, { "In Normal mode, press:" })
    table.remove(page.lines)
    pages.keys(page, remedies.of(status --[[@as reasonix.Failure]]), "WarningMsg")
    return page
  end
  paragraph(page, { "Type below. @ mentions a file or a folder, and / runs a plugin's command." })
  for _, key in ipairs(usual_keys) do
    pages.row(page, { { ("%-7s"):format(key[1]), "Special" }, { key[2] } })
  end
  return page
end

return M
