--- A conversation's turns, and how they read as Markdown.
local approvals = require("reasonix.approvals")
local ui = require("reasonix.ui")
local M = {}

---@class reasonix.Block: reasonix.wire.Event
---@field result? reasonix.wire.Event of a tool call
---@field mark? string how that ended

---@class reasonix.Ending: reasonix.wire.Event
---@field model? string
---@field usage? reasonix.wire.Totals

---@class reasonix.Turn
---@field id? string
---@field prompt string
---@field attached? string
---@field blocks reasonix.Block[]
---@field ending? reasonix.Ending
---@field question? reasonix.wire.Question the approval that waits
---@field proposals reasonix.wire.Proposal[] that wait
---@field sent? reasonix.Prompt if it was typed in this Neovim
---@field recall? boolean its prompt came to nothing, and the prompt window was in use

---@class reasonix.Page
---@field lines string[]
---@field folds [integer, integer][]
---@field marks table<integer, string> highlight groups by line
---@field decision? integer the last line of the approval or proposal that waits

---@param prompt string
---@param attached? string[]
---@return reasonix.Turn
function M.turn(prompt, attached)
  local label = attached and attached[1] and ui.one_line(table.concat(attached, ", "))
  return { prompt = prompt, attached = label, blocks = {}, proposals = {} }
end

---@param turn reasonix.Turn
---@param event reasonix.wire.Event|reasonix.Ending
function M.add(turn, event)
  local blocks, kind = turn.blocks, event.kind
  local last = blocks[#blocks]
  if kind == "done" or kind == "stopped" or kind == "error" then
    turn.ending = event --[[@as reasonix.Ending]]
    turn.question, turn.proposals = nil, {}
  elseif (kind == "text" or kind == "reasoning") and last and last.kind == kind then
    last.text = (last.text or "") .. (event.text or "")
  elseif kind == "replace" then
    for index = #blocks, 1, -1 do
      if blocks[index].kind == "tool" then
        break
      elseif blocks[index].kind == "text" then
        table.remove(blocks, index)
      end
    end
    table.insert(blocks, { kind = "text", text = event.text })
  elseif kind == "toolResult" then
    local call = vim.iter(blocks):rfind(function(block)
      return block.callId == event.callId
    end)
    if call then
      call.result, call.mark = event, event.isError and "✗" or "✓"
    end
  elseif kind == "text" or kind == "reasoning" or kind == "tool" or kind == "notice" or kind == "retry" then
    table.insert(blocks, event)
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
  local turn = M.turn(past.prompt, past.attached)
  for _, event in ipairs(past.events) do
    M.add(turn, event)
  end
  for _, block in ipairs(turn.blocks) do
    if block.kind == "tool" and (not block.result or block.result.isError == nil) then
      block.mark = "·"
    end
  end
  M.add(turn, { kind = past.outcome, text = past.error, model = past.model, usage = past.usage })
  return turn
end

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

---@param call reasonix.Block
---@return string
local function tool_heading(call)
  return ui.one_line(("▸ %s %s %s"):format(call.mark or "…", call.name, call.subject or ""))
end

---@param page reasonix.Page
---@param lines string[]
---@param mark? string for the first line
---@param fold? boolean
local function paragraph(page, lines, mark, fold)
  if #lines == 0 then
    return
  end
  page.marks[#page.lines + 1] = mark
  if fold then
    table.insert(page.folds, { #page.lines + 1, #page.lines + #lines })
  end
  table.insert(vim.list_extend(page.lines, lines), "")
end

---@param page reasonix.Page
---@param block reasonix.Block
---@param finished boolean
local function add_block(page, block, finished)
  if block.kind == "text" then
    paragraph(page, markdown(block.text))
  elseif block.kind == "notice" or block.kind == "retry" then
    paragraph(page, { ui.one_line(block.text) }, "Comment")
  elseif block.kind == "reasoning" then
    paragraph(page, vim.list_extend({ "▸ Reasoning" }, markdown(block.text)), "Comment", finished)
  elseif block.result then
    local body = ui.fenced((block.arguments or "") .. "\n\n" .. (block.result.text or ""))
    paragraph(page, vim.list_extend({ tool_heading(block) }, body), "Comment", true)
  else
    paragraph(page, { tool_heading(block) }, "Comment")
  end
end

---@param page reasonix.Page
---@param turn reasonix.Turn
local function add_ending(page, turn)
  local ending, question = turn.ending, turn.question
  if question then
    local choices = vim.tbl_map(function(choice)
      return ui.one_line((choice.key or "") .. " " .. choice.label)
    end, approvals.choices(question.approval))
    paragraph(
      page,
      vim.list_extend({ ui.one_line(question.title) .. "?" }, ui.fenced(approvals.text(question.approval))),
      "WarningMsg"
    )
    paragraph(page, #choices > 2 and choices or { table.concat(choices, " · ") }, "WarningMsg")
  elseif turn.proposals[1] then
    local more = #turn.proposals > 1 and (" (%d more)"):format(#turn.proposals - 1) or ""
    local summary = require("reasonix.diffview").summary(turn.proposals[1])
    paragraph(page, { ("%s? ga Accept · gr Reject%s"):format(summary, more) }, "WarningMsg")
  elseif not ending then
    paragraph(page, { "…" }, "Comment")
  elseif ending.kind == "error" then
    paragraph(page, { ui.one_line("Failed: " .. (ending.text or "the turn ended early")) }, "ErrorMsg")
  elseif ending.kind == "stopped" then
    paragraph(page, { "Stopped." }, "Comment")
  else
    local usage = ending.usage and ending.usage.totalTokens > 0 and " · " .. (ending.usage.summary or "") or ""
    paragraph(page, { ui.one_line("— " .. (ending.model or "") .. usage) }, "Comment")
  end
end

---@param turns reasonix.Turn[]
---@return reasonix.Page
function M.page(turns)
  local page = { lines = {}, folds = {}, marks = {} } ---@type reasonix.Page
  for _, turn in ipairs(turns) do
    paragraph(page, { "## You" .. (turn.attached and " · " .. turn.attached or "") })
    paragraph(page, markdown(turn.prompt))
    paragraph(page, { "## Reasonix" })
    for index, block in ipairs(turn.blocks) do
      add_block(page, block, index < #turn.blocks or turn.ending ~= nil)
    end
    add_ending(page, turn)
    page.decision = page.decision or (turn.question or turn.proposals[1]) and #page.lines - 1
    if turn.recall then
      paragraph(page, { "<Up> brings the prompt back." }, "Comment")
    end
  end
  table.remove(page.lines)
  return page
end

return M
