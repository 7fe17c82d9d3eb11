--- The conversation that the sidebar shows.
local attachment = require("reasonix.attachment")
local client = require("reasonix.client")
local controls = require("reasonix.controls")
local drafts = require("reasonix.drafts")
local focus = require("reasonix.focus")
local outbox = require("reasonix.outbox")
local pending = require("reasonix.pending")
local sidebar = require("reasonix.sidebar")
local status = require("reasonix.status")
local transcript = require("reasonix.transcript")
local turns = require("reasonix.turns")
local ui = require("reasonix.ui")
local M = {}

---@class reasonix.Conversation
---@field id? string nil until its first turn starts
---@field turns reasonix.Turn[]
---@field maybe_lost? boolean the server has stopped since, and may not have stored it
---@field resending? reasonix.Turn whose prompt the user is editing

local current = { turns = {} } ---@type reasonix.Conversation
local starts = {} ---@type integer[] each turn's first line in the transcript

---@return reasonix.Conversation
function M.conversation()
  return current
end

---@return reasonix.Turn[]
function M.turns()
  return current.turns
end

--- The turn that is running, which others may be queued behind.
---@return reasonix.Turn?
function M.active()
  return vim.iter(current.turns):find(function(turn)
    return not turn.ending
  end)
end

--- The failure that the chat offers to mend: the last turn's, or in an empty chat the model's.
---@return reasonix.Failure?
function M.failure()
  local last, now = current.turns[#current.turns], status.current
  local failure = last and last.ending and last.ending.kind == "error" and last.ending
    or not last and now and now.unusable and now
  return failure and { cause = failure.cause, provider = failure.provider } or nil
end

--- The turn at the cursor, if that is in the transcript.
---@return reasonix.Turn?
function M.at_cursor()
  for index = vim.api.nvim_get_current_buf() == ui.find("chat") and #starts or 0, 1, -1 do
    if starts[index] <= vim.fn.line(".") then
      return current.turns[index]
    end
  end
end

--- Names the turn that undo and the diff are about: the one at the cursor, else this chat's latest with
--- changes. In an empty chat the server picks the workspace's latest.
---@return reasonix.wire.ChangesArgs
function M.changed_turn()
  local turn = M.at_cursor()
  return {
    conversationId = current.turns[1] and current.id,
    turnId = turn and (turn.files[1] or turn.undone) and turn.id,
  }
end

---@param restart? boolean follow the transcript's end, wherever its cursor is
function M.draw(restart)
  local turn, page = M.active() or {}, transcript.page(current, outbox.steering(current))
  local proposal = pending.with("turnId", turn.id)[1]
  controls.show(
    "chat",
    turn.question and turn.question.questionId or proposal and proposal.setId or M.failure() and "failure"
  )
  starts = page.starts
  sidebar.draw(page.lines[1] and page or transcript.welcome(status.current), restart)
  vim.cmd.redrawstatus({ bang = true }) -- for the window bars
end

---@param id? string
---@return reasonix.Turn?
local function turn_of(id)
  return id and vim.iter(current.turns):rfind(function(turn)
    return turn.id == id
  end)
end

---@param id? string
local function switch(id)
  current = { id = id, turns = {} }
  sidebar.clear()
  M.draw(true)
end

--- Sends a prompt with what is attached.
---@param text string
---@param steer? boolean it joins the running turn, if there is one
function M.ask(text, steer)
  local attachments = attachment.current
  attachment.set({})
  outbox.add({
    text = text,
    conversation = current,
    attachments = attachments,
    near = attachment.near(),
    steer = steer and M.active() ~= nil or nil,
  })
end

--- Sends what is typed in the prompt window.
---@param steer boolean
function M.send(steer)
  local prompt, replaced = drafts.take_prompt(sidebar.prompt_buffer()), current.resending
  if prompt == "" then
    return
  end
  vim.cmd.stopinsert()
  if replaced then
    require("reasonix.retry").ask_again(replaced, { prompt = prompt })
  else
    M.ask(prompt, steer)
  end
end

--- Stops this conversation's turns.
function M.stop()
  for _, turn in ipairs(current.turns) do
    if not turn.ending then
      client.execute("stop", { turnId = turn.id })
    end
  end
end

function M.new()
  M.stop()
  if current.id then
    client.execute("chat", { new = true, conversationId = current.id }) -- Plugins are told that it was left.
  end
  switch(nil)
  sidebar.write()
end

---@param id string
function M.resume(id)
  if id == current.id then
    return sidebar.write()
  end
  focus.expect()
  client.execute("history", { ["do"] = "read", conversationId = id }, function(stored)
    M.stop()
    client.execute("chat", { conversationId = id })
    switch(id)
    for _, past in ipairs(stored.turns) do
      drafts.remember(past.prompt)
      table.insert(current.turns, turns.stored(past))
    end
    M.draw(true)
    focus.arrange(sidebar.open)
    focus.take(sidebar.write)
  end)
end

---@param id string
function M.delete(id)
  client.execute("history", { ["do"] = "delete", conversationId = id }, function()
    if id == current.id then
      switch(nil)
    end
    ui.notify("the conversation was deleted")
  end)
end

--- Drops the turns that a retry replaces.
---@param ids string[]
local function drop(ids)
  local kept = vim.list_slice(current.turns)
  for index = #kept, 1, -1 do
    if vim.list_contains(ids, kept[index].id or "") then
      current.turns = vim.list_slice(kept, 1, index - 1)
    end
  end
  sidebar.clear()
end

---@param event reasonix.wire.TurnEvent
local function on_start(event)
  local prompt = outbox.started(event)
  if prompt and prompt.conversation ~= current then -- The user has left it meanwhile.
    return client.execute("stop", { turnId = event.turnId })
  elseif event.conversationId ~= current.id then -- A code action starts a new one.
    switch(event.conversationId)
  end
  if event.replaces then
    drop(event.replaces)
  end
  local turn = turns.new(event.turnId, event.text or "", event.attached)
  turn.sent = prompt
  table.insert(current.turns, turn)
  focus.arrange(sidebar.open)
  M.draw(true)
end

---@param turn reasonix.Turn
---@param event reasonix.wire.Event
local function add(turn, event)
  turns.add(turn, event)
  if event.kind == "steer" then
    outbox.joined(current)
  end
  if turn.sent and (event.kind == "error" or event.kind == "stopped" and not turns.answered(turn)) then
    turn.recall = not outbox.give_back(turn.sent)
  end
  M.draw()
end

---@param event reasonix.wire.TurnEvent
function M.on_turn(event)
  local turn = turn_of(event.turnId)
  if event.kind == "start" then
    on_start(event)
  elseif turn then
    add(turn, event)
  end
end

---@param proposal reasonix.wire.Proposal
function M.on_proposal(proposal)
  if turn_of(proposal.turnId) then
    M.draw()
  end
end

---@param result reasonix.wire.UndoResult
function M.on_undone(result)
  local turn = turn_of(result.turnId)
  if turn then
    client.execute("changes", { conversationId = current.id, turnId = turn.id }, function(left)
      turn.files, turn.undone = left.files, turn.undone or result.restored[1] ~= nil
      M.draw()
    end)
  end
end

---@param question reasonix.wire.Question
---@return boolean shown whether it is now on screen
function M.on_question(question)
  local turn = question.approval and turn_of(question.turnId)
  if not turn then
    return false
  end
  turn.question = question
  M.draw()
  return ui.window("chat") ~= nil
end

---@param question reasonix.wire.Question
function M.on_answered(question)
  local turn = turn_of(question.turnId)
  if turn and turn.question == question then
    turn.question = nil
    M.draw()
  end
end

function M.reset()
  current.maybe_lost = current.id ~= nil
  for _, turn in ipairs(current.turns) do
    if not turn.ending then
      add(turn, { kind = "error", text = "the server stopped" })
    end
  end
  outbox.reset()
end

-- An empty chat tells whether the model can be used, and the keys' legends are fitted to the window.
local group = vim.api.nvim_create_augroup("reasonix.chat", {})
vim.api.nvim_create_autocmd("User", {
  group = group,
  pattern = "ReasonixStatus",
  callback = function()
    if not current.turns[1] and ui.window("chat") then
      M.draw()
    end
  end,
})
vim.api.nvim_create_autocmd("WinResized", {
  group = group,
  callback = function()
    if vim.list_contains(vim.v.event.windows, ui.window("chat") or -1) then
      M.draw()
    end
  end,
})

return M
