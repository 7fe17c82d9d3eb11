--- The conversation that the sidebar shows.
local approvals = require("reasonix.approvals")
local client = require("reasonix.client")
local controls = require("reasonix.controls")
local drafts = require("reasonix.drafts")
local focus = require("reasonix.focus")
local outbox = require("reasonix.outbox")
local sidebar = require("reasonix.sidebar")
local transcript = require("reasonix.transcript")
local ui = require("reasonix.ui")
local M = {}

---@class reasonix.Conversation
---@field id? string nil until its first turn starts
---@field turns reasonix.Turn[]
---@field maybe_lost? boolean the server has stopped since, and may not have stored it

local current = { turns = {} } ---@type reasonix.Conversation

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

---@param restart? boolean
local function draw(restart)
  local turn = M.active() or { proposals = {} }
  controls.show("chat", turn.question and turn.question.questionId or (turn.proposals[1] or {}).proposalId)
  sidebar.draw(transcript.page(current.turns), restart)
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
end

---@param prompt string
function M.ask(prompt)
  outbox.add(prompt, current)
end

--- Asks what is typed in the prompt window.
function M.send()
  local prompt = drafts.take_prompt(sidebar.prompt_buffer())
  if prompt ~= "" then
    vim.cmd.stopinsert()
    M.ask(prompt)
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
      table.insert(current.turns, transcript.stored(past))
    end
    draw(true)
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

--- Answers the approval or the proposal that the running turn shows.
---@param key string one of approvals.KEYS
function M.decide(key)
  local turn = M.active() or { proposals = {} }
  controls.press((turn.question or turn.proposals[1]) and "chat" or nil, function()
    if sidebar.reveal_decision() then -- A key decides only on what the user can see.
      return
    end
    local value = turn.question and approvals.answer_for(turn.question.approval, key)
    if value then
      require("reasonix.questions").respond(turn.question.questionId, { value = value })
    elseif not turn.question and (key == "ga" or key == "gr") then
      require("reasonix.review").decide(key == "ga" and "accept" or "reject", turn.proposals[1])
    end
  end)
end

---@param event reasonix.wire.TurnEvent
local function on_start(event)
  local prompt = outbox.started(event)
  if prompt and prompt.conversation ~= current then -- The user has left it meanwhile.
    return client.execute("stop", { turnId = event.turnId })
  elseif event.conversationId ~= current.id then -- A code action starts a new one.
    switch(event.conversationId)
  end
  local turn = transcript.turn(event.text or "", event.attached)
  turn.id, turn.sent = event.turnId, prompt
  table.insert(current.turns, turn)
  focus.arrange(sidebar.open)
  draw(true)
end

---@param turn reasonix.Turn
---@param event reasonix.wire.Event
local function add(turn, event)
  transcript.add(turn, event)
  if turn.sent and (event.kind == "error" or event.kind == "stopped" and not transcript.answered(turn)) then
    turn.recall = not outbox.give_back(turn.sent)
  end
  draw()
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
  local turn = turn_of(proposal.turnId)
  if turn then
    turn.proposals = require("reasonix.review").of_turn(proposal.turnId)
    draw()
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
  draw()
  return ui.window("chat") ~= nil
end

---@param question reasonix.wire.Question
function M.on_answered(question)
  local turn = turn_of(question.turnId)
  if turn and turn.question == question then
    turn.question = nil
    draw()
  end
end

function M.reset()
  current.maybe_lost = current.id ~= nil
  for _, turn in ipairs(current.turns) do
    turn.id = nil -- The next server counts from 1 again.
    if not turn.ending then
      add(turn, { kind = "error", text = "the server stopped" })
    end
  end
  outbox.reset()
end

return M
