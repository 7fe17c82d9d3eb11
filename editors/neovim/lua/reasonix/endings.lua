--- The last lines of a turn in the chat: what it waits for, or how it ended and what can be done next.
local approvals = require("reasonix.approvals")
local filechange = require("reasonix.filechange")
local pages = require("reasonix.page")
local pending = require("reasonix.pending")
local remedies = require("reasonix.remedies")
local ui = require("reasonix.ui")
local M = {}

local paragraph = pages.paragraph

---@param page reasonix.Page
---@param files reasonix.wire.FileChange[]
---@param open fun(file: any)
local function add_files(page, files, open)
  for _, file in ipairs(files) do
    pages.row(page, vim.list_extend({ { "  " .. ui.one_line(file.name) } }, filechange.details(file)), function()
      open(file)
    end)
    filechange.add_warnings(page, file)
  end
end

---@param page reasonix.Page
---@param proposals reasonix.wire.Proposal[]
local function add_review(page, proposals)
  local first, all = proposals[1], #proposals > 1 and " all" or ""
  local go_to = require("reasonix.navigate").to
  if #proposals > 1 then
    pages.row(page, { { ("Change %d files?"):format(#proposals), "WarningMsg" } })
    add_files(page, proposals, go_to)
  else
    local question = { { filechange.summary(first) .. "?", "WarningMsg" } }
    pages.row(page, vim.list_extend(question, filechange.counts(first)), function()
      go_to(first)
    end)
    filechange.add_warnings(page, first)
  end
  table.insert(page.lines, "")
  pages.keys(page, {
    { key = "ga", label = "Accept" .. all },
    { key = "gr", label = "Reject" .. all },
    { key = "g1", label = "Accept the rest of this turn" },
    { key = "gR", label = "Reject with a reason" },
    { key = "]c", label = "Review" },
    { key = "gd", label = "Diff" },
    { key = "gl", label = "Quickfix list" },
  }, "WarningMsg")
end

---@param page reasonix.Page
---@param conversation reasonix.Conversation
---@param turn reasonix.Turn
local function add_changes(page, conversation, turn)
  if turn.files[1] then
    local heading = turn.undone and "Not undone:"
      or ("Changed %d file%s:"):format(#turn.files, turn.files[2] and "s" or "")
    pages.row(page, { { heading } })
    add_files(page, turn.files, function(file)
      require("reasonix.changes").diff({ conversationId = conversation.id, turnId = turn.id }, file.uri)
    end)
    pages.keys(page, { { key = "gd", label = "Diff" }, { key = "gz", label = "Undo" } }, "Comment")
  elseif turn.undone then
    paragraph(page, { "Its changes were undone." }, "Comment")
  end
end

---@param page reasonix.Page
---@param ending reasonix.Ending
---@param last boolean whether no turn follows
local function add_outcome(page, ending, last)
  local keys = {}
  if ending.kind == "error" then
    paragraph(page, { ui.one_line("Failed: " .. (ending.text or "the turn ended early")) }, "ErrorMsg")
    keys = remedies.of(ending --[[@as reasonix.Failure]])
  elseif ending.kind == "stopped" then
    paragraph(page, { "Stopped." }, "Comment")
  else
    local usage = ending.usage and ending.usage.totalTokens > 0 and " · " .. (ending.usage.summary or "") or ""
    paragraph(page, { ui.one_line("— " .. (ending.model or "") .. usage) }, "Comment")
  end
  if last then
    table.remove(page.lines)
    vim.list_extend(keys, { { key = "g.", label = "Retry" }, { key = "gE", label = "Edit the prompt" } })
    pages.keys(page, keys, ending.kind == "error" and "WarningMsg" or "Comment")
  end
end

---@param page reasonix.Page
---@param conversation reasonix.Conversation
---@param turn reasonix.Turn
function M.add(page, conversation, turn)
  local question, proposals = turn.question, pending.with("turnId", turn.id)
  if turn.ending then
    add_changes(page, conversation, turn)
    add_outcome(page, turn.ending, turn == conversation.turns[#conversation.turns])
    paragraph(page, { turn.recall and "<Up> brings the prompt back." or nil }, "Comment")
    return
  elseif question then
    local command = ui.fenced(approvals.text(question.approval))
    paragraph(page, vim.list_extend({ ui.one_line(question.title) .. "?" }, command), "WarningMsg")
    pages.keys(page, approvals.choices(question.approval), "WarningMsg")
  elseif proposals[1] then
    add_review(page, proposals)
  else
    return paragraph(page, { "…" }, "Comment")
  end
  page.decision = page.decision or #page.lines - 1
end

return M
