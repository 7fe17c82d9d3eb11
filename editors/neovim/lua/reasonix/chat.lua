--- The conversation that the sidebar shows.
local api = vim.api
local client = require("reasonix.client")
local documents = require("reasonix.documents")
local sidebar = require("reasonix.sidebar")
local status = require("reasonix.status")
local transcript = require("reasonix.transcript")
local ui = require("reasonix.ui")
local M = {}

---@class reasonix.Attachment
---@field buf integer
---@field mark? integer holds the lines, if it isn't the whole buffer

local namespace = api.nvim_create_namespace("reasonix.attachment")
local conversation ---@type string?
local turns = {} ---@type reasonix.Turn[]
local attachment ---@type reasonix.Attachment? for the next prompt
local labels = {} ---@type table<string, string> of what was attached, by prompt, until its turn starts

---@param restart? boolean
local function draw(restart)
  sidebar.draw(transcript.page(turns), restart)
  vim.cmd.redrawstatus({ bang = true }) -- for the window bars
end

---@param id? string
---@return reasonix.Turn?
local function turn_of(id)
  return id and vim.iter(turns):rfind(function(turn)
    return turn.id == id
  end)
end

--- The turn that is running, which others may be queued behind.
---@return reasonix.Turn?
local function active()
  return vim.iter(turns):find(function(turn)
    return not turn.ending
  end)
end

---@param id? string
local function switch(id)
  conversation, turns = id, {}
  sidebar.clear()
end

--- The label and range of what is attached, if its buffer is still there.
---@return string? label
---@return lsp.Range? range
local function attached()
  if not attachment or not api.nvim_buf_is_loaded(attachment.buf) then
    return nil
  end
  local name = ui.one_line(vim.fs.basename(api.nvim_buf_get_name(attachment.buf)))
  name = name == "" and "[No Name]" or name
  local mark = attachment.mark
    and api.nvim_buf_get_extmark_by_id(attachment.buf, namespace, attachment.mark, { details = true })
  if not mark or not mark[3] then
    return name
  end
  local first, last = mark[1] + 1, math.max(mark[1] + 1, mark[3].end_row)
  return ("%s:%d-%d"):format(name, first, last), documents.range(first, last)
end

--- Attaches a buffer, or lines of it, to the next prompt.
---@param buf integer
---@param first? integer
---@param last? integer
function M.attach(buf, first, last)
  api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  attachment =
    { buf = buf, mark = first and api.nvim_buf_set_extmark(buf, namespace, first - 1, 0, { end_row = last }) }
  status.changed()
end

function M.detach()
  attachment = nil
  status.changed()
end

function M.toggle_buffer()
  local win = ui.code_window()
  if attachment or not win then
    return M.detach()
  end
  local refusal = client.refusal(api.nvim_win_get_buf(win))
  if refusal then
    return ui.warn(refusal)
  end
  M.attach(api.nvim_win_get_buf(win))
end

--- The file that picks the conversation's workspace folder.
---@return string? uri
function M.near()
  local win = ui.code_window()
  local buf = win and api.nvim_win_get_buf(win)
  return buf and api.nvim_buf_get_name(buf) ~= "" and not client.refusal(buf) and documents.uri(buf) or nil
end

---@param prompt string
---@param sent? fun() called once the server is there to take it
function M.ask(prompt, sent)
  local buf = attachment and attachment.buf or api.nvim_get_current_buf()
  client.with_buffer(buf, function()
    local label, range = attached()
    local uri = label and documents.uri(buf)
    attachment, labels[prompt] = nil, label
    local argument =
      { prompt = prompt, uri = uri, range = range, near = M.near(), conversationId = conversation, wait = true }
    client.execute("ask", argument, nil, function(message)
      local shown = vim.iter(turns):any(function(turn)
        return turn.ending ~= nil and turn.ending.text == message
      end)
      if not shown or not ui.window("chat") then
        ui.warn(message)
      end
      local box = sidebar.prompt_buffer()
      if
        sent
        and vim.deep_equal(api.nvim_buf_get_lines(box, 0, -1, false), { "" })
        and api.nvim_get_mode().mode == "n"
      then
        api.nvim_buf_set_lines(box, 0, -1, false, ui.lines(prompt)) -- to try again
      end
    end)
    if sent then
      sent()
    end
  end)
end

--- Asks what is typed in the prompt window.
function M.send()
  local box = sidebar.prompt_buffer()
  local prompt = vim.trim(table.concat(api.nvim_buf_get_lines(box, 0, -1, false), "\n"))
  if prompt ~= "" then
    vim.cmd.stopinsert()
    M.ask(prompt, function()
      api.nvim_buf_set_lines(box, 0, -1, false, {})
    end)
  end
end

--- Stops this conversation's turns.
function M.stop()
  for _, turn in ipairs(turns) do
    if not turn.ending then
      client.execute("stop", { turnId = turn.id })
    end
  end
end

function M.new()
  M.stop()
  client.execute("chat", { new = true }, function(result)
    switch(result.conversationId)
    sidebar.write()
  end)
end

---@param id string
function M.resume(id)
  if id == conversation then
    return sidebar.write()
  end
  client.execute("history", { ["do"] = "read", conversationId = id }, function(stored)
    M.stop()
    client.execute("chat", { conversationId = id })
    switch(id)
    for _, past in ipairs(stored.turns) do
      local turn = { prompt = past.prompt, blocks = {} }
      for _, event in ipairs(past.events) do
        transcript.add(turn, event)
      end
      transcript.add(turn, { kind = past.outcome, model = past.model, usage = past.usage })
      table.insert(turns, turn)
    end
    draw(true)
    sidebar.write()
  end)
end

---@param id string
function M.delete(id)
  client.execute("history", { ["do"] = "delete", conversationId = id }, function()
    if id == conversation then
      switch(nil)
    end
    ui.notify("the conversation was deleted")
  end)
end

--- Answers the approval or the proposal that the running turn shows.
---@param key 'ga'|'gr'|'gs'
function M.decide(key)
  local approval = (active() or {}).approval
  if approval then
    for _, option in ipairs(approval.fields[1].options) do
      if transcript.approval_keys[option] == key then
        require("reasonix.questions").settle(approval.questionId, { value = option })
      end
    end
  elseif key ~= "gs" then
    require("reasonix.review").decide(key == "ga" and "accept" or "reject", (active() or {}).proposal)
  end
end

---@param event reasonix.Event
function M.on_turn(event)
  if event.kind == "start" then
    if event.conversationId ~= conversation then -- A code action starts a new one.
      switch(event.conversationId)
    end
    local prompt = event.text or ""
    table.insert(turns, { id = event.turnId, prompt = prompt, attached = labels[prompt], blocks = {} })
    labels[prompt] = nil
    sidebar.open()
    return draw(true)
  end
  local turn = turn_of(event.turnId)
  if turn then
    transcript.add(turn, event)
    draw()
  end
end

---@param proposal reasonix.Proposal
function M.on_proposal(proposal)
  local turn = turn_of(proposal.turnId)
  if turn then
    turn.proposal = proposal.state == "pending" and proposal or nil
    draw()
  end
end

---@param question reasonix.Question
---@return boolean shown whether it is now on screen
function M.on_question(question)
  local turn = question.approval and turn_of(question.turnId)
  if not turn then
    return false
  end
  turn.approval = question
  draw()
  return ui.window("chat") ~= nil
end

---@param question reasonix.Question
function M.on_answered(question)
  local turn = turn_of(question.turnId)
  if turn and turn.approval == question then
    turn.approval = nil
    draw()
  end
end

function M.reset()
  local stored = false
  for _, turn in ipairs(turns) do
    stored = stored or turn.ending ~= nil and turn.ending.kind == "done"
    turn.id = nil -- The next server counts from 1 again.
    if not turn.ending then
      transcript.add(turn, { kind = "error", text = "the server stopped" })
      draw()
    end
  end
  conversation = stored and conversation or nil
end

--- The transcript's 'winbar'.
---@return string
function M.title()
  local total = { totalTokens = 0, cost = {} }
  for _, turn in ipairs(turns) do
    local usage = turn.ending and turn.ending.usage or { totalTokens = 0 }
    total.totalTokens = total.totalTokens + usage.totalTokens
    for currency, amount in pairs(usage.cost or {}) do
      total.cost[currency] = (total.cost[currency] or 0) + amount
    end
  end
  local model = status.current and status.current.model or "Reasonix"
  return (" %%<%s%%= %s "):format(ui.literal(model), total.totalTokens > 0 and ui.literal(ui.usage(total)) or "")
end

--- The prompt's 'winbar'.
---@return string
function M.hint()
  local turn, label = active(), attached()
  local keys = "<C-s> send"
  if turn then
    keys = (turn.approval or turn.proposal) and "ga yes · gr no" or "<C-c> stop"
  end
  return (" %%<%s%%= %s "):format(label and "With " .. ui.literal(label) or "Prompt", keys)
end

return M
