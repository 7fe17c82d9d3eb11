--- The queue of questions. One opens only when the user asks for it.
local approvals = require("reasonix.approvals")
local drafts = require("reasonix.drafts")
local focus = require("reasonix.focus")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

---@alias reasonix.Reply fun(values: table<string, any>?, withdrawn?: boolean)

---@class reasonix.Waiting
---@field question reasonix.wire.Question
---@field reply reasonix.Reply
---@field shown boolean the user can already see that it waits

local queue = {} ---@type reasonix.Waiting[]
local asking ---@type reasonix.Waiting?

---@param id string
---@return reasonix.Waiting?
local function find(id)
  return vim.iter(queue):find(function(entry)
    return entry.question.questionId == id
  end)
end

--- Answers a question, or dismisses it if there are no values.
---@param id string
---@param values? table<string, any>
---@param withdrawn? boolean it is not the user who ends it
function M.respond(id, values, withdrawn)
  local entry = find(id)
  if not entry then
    return
  end
  queue = vim.tbl_filter(function(other)
    return other ~= entry
  end, queue)
  entry.reply(values, withdrawn)
  status.changed()
end

--- The oldest question. An offer gives way to any other.
---@return reasonix.Waiting?
local function foremost()
  return vim.iter(queue):find(function(entry)
    return not entry.question.optional
  end) or queue[1]
end

--- Says which question :Reasonix answer would open.
local function announce()
  focus.in_normal_mode(function()
    local entry = foremost()
    if entry and not entry.shown then
      local question = entry.question
      local what = question.approval and "a tool call"
        or question.requested and "the next step"
        or question.optional and "an offer"
        or "a question" .. (question.plugin and " from " .. question.plugin or "")
      ui.notify(what .. " is waiting; see :Reasonix answer")
    end
  end)
end

---@param question reasonix.wire.Question
local function say_withdrawn(question)
  local kept = next(drafts.answers(question)) and "; your answers are kept, in case it is asked again" or ""
  ui.notify("the question was withdrawn" .. kept)
end

---@param entry reasonix.Waiting
local function ask(entry)
  local question, id = entry.question, entry.question.questionId
  local function live()
    return find(id) == entry
  end
  asking = entry
  if question.approval then -- A picker may cut its prompt short.
    vim.api.nvim_set_current_win(ui.view("approval", ui.fenced(approvals.text(question.approval))))
    vim.cmd.redraw()
  end
  require("reasonix.form").ask(question, drafts.answers(question), live, function(values, begun)
    asking = asking ~= entry and asking or nil
    ui.close("approval")
    if not live() then
      say_withdrawn(question)
    elseif values or not begun then -- A form that is left half filled in goes on waiting.
      if values and question.requested then
        focus.expect_step()
      end
      M.respond(id, values)
    end
    announce()
  end)
end

---@param question reasonix.wire.Question
---@param shown boolean whether the user can already see that it waits
---@param reply reasonix.Reply called once, and never before add returns
function M.add(question, shown, reply)
  local entry = { question = question, reply = reply, shown = shown }
  table.insert(queue, entry)
  status.changed()
  vim.schedule(function()
    local may_open = not asking and not question.approval and not question.optional and find(question.questionId)
    local take = question.requested and focus.take_step or focus.take
    local opened = may_open and take(function()
      ask(entry)
    end)
    if not opened then
      announce()
    end
  end)
end

---@return reasonix.wire.Question?
function M.first()
  return queue[1] and queue[1].question
end

function M.answer()
  local entry = foremost()
  local open = ui.window("consent")
  if open then
    return vim.api.nvim_set_current_win(open)
  elseif not entry then
    return ui.notify("no question is waiting")
  end
  ask(entry)
end

---@param id string
function M.withdraw(id)
  local entry = find(id)
  M.respond(id, nil, true)
  if entry and asking == entry then
    focus.arrange(require("reasonix.consent").close)
    focus.close_prompt(function() -- Any other picker stays open, and its answer is dropped.
      return asking == entry
    end)
  elseif entry and next(drafts.answers(entry.question)) then
    say_withdrawn(entry.question)
  end
end

function M.reset()
  while queue[1] do
    M.withdraw(queue[1].question.questionId)
  end
end

return M
