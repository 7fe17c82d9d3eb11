--- Prompts on their way to the server. Each waits until the turn of the one before it has started,
--- since only that tells which conversation a first prompt began.
local api = vim.api
local attachment = require("reasonix.attachment")
local client = require("reasonix.client")
local drafts = require("reasonix.drafts")
local remedies = require("reasonix.remedies")
local sidebar = require("reasonix.sidebar")
local ui = require("reasonix.ui")
local M = {}

---@class reasonix.Prompt
---@field text string
---@field conversation reasonix.Conversation
---@field attachments reasonix.Attachment[]
---@field near? string
---@field steer? boolean it is to join the running turn
---@field retry? reasonix.wire.RetryArgs it takes the place of a turn

local queue = {} ---@type reasonix.Prompt[] The first has been sent.
local steering = {} ---@type reasonix.Prompt[] sent, and not yet in a turn

--- Returns a prompt that came to nothing, and its attachments, to the user.
---@param prompt reasonix.Prompt
---@return boolean given else it can be recalled
function M.give_back(prompt)
  local given = drafts.give_back(sidebar.prompt_buffer(), prompt.text)
  if given and not attachment.current[1] then
    attachment.set(prompt.attachments)
  end
  return given
end

local send ---@type fun(prompt: reasonix.Prompt)

---@param prompt reasonix.Prompt
---@return boolean was_waiting
local function remove(prompt)
  for index, other in ipairs(steering) do
    if other == prompt then
      table.remove(steering, index)
      require("reasonix.chat").draw()
      return true
    end
  end
  if queue[1] ~= prompt then
    return false
  end
  table.remove(queue, 1)
  if queue[1] then
    send(queue[1])
  end
  return true
end

---@param prompt reasonix.Prompt
---@return reasonix.wire.AskArgs
local function ask_argument(prompt)
  local argument = { prompt = prompt.text, near = prompt.near, steer = prompt.steer }
  for _, attached in ipairs(prompt.attachments) do
    local _, described = attachment.describe(attached)
    if described and attached.buf then
      client.attach(attached.buf)
    end
    if described and attached.buf and not argument.uri then
      argument.uri, argument.range = described.uri, described.range
    elseif described then
      argument.attach = vim.list_extend(argument.attach or {}, { described })
    end
  end
  return argument
end

function send(prompt)
  local conversation = prompt.conversation
  if conversation.id and conversation.maybe_lost then
    return client.execute("history", { ["do"] = "read", conversationId = conversation.id }, function()
      conversation.maybe_lost = false
      send(prompt)
    end, function()
      conversation.id, conversation.maybe_lost = nil, false
      send(prompt)
    end)
  end
  client.with_buffer(api.nvim_get_current_buf(), function()
    local argument =
      vim.tbl_extend("force", prompt.retry or ask_argument(prompt), { conversationId = conversation.id, wait = true })
    client.execute(prompt.retry and "retry" or "ask", argument, function()
      drafts.release(prompt.text)
      remove(prompt)
    end, function(message)
      drafts.release(prompt.text)
      local never_started = remove(prompt)
      if never_started then
        M.give_back(prompt)
      end
      if never_started or not ui.window("chat") then -- else the transcript shows it
        ui.warn(remedies.with_advice(message))
      end
    end)
    if prompt.steer then -- It starts no turn, so the next prompt has nothing to wait for.
      remove(prompt)
      table.insert(steering, prompt)
      require("reasonix.chat").draw(true)
    end
  end)
end

---@param prompt reasonix.Prompt
function M.add(prompt)
  drafts.remember(prompt.text)
  drafts.hold(prompt.text)
  table.insert(queue, prompt)
  if #queue == 1 then
    send(queue[1])
  end
end

--- The prompts that wait to join a conversation's running turn.
---@param conversation reasonix.Conversation
---@return reasonix.Prompt[]
function M.steering(conversation)
  return vim.tbl_filter(function(prompt)
    return prompt.conversation == conversation
  end, steering)
end

--- Notes that the oldest of those has joined it.
---@param conversation reasonix.Conversation
function M.joined(conversation)
  local prompt = M.steering(conversation)[1]
  if prompt then
    remove(prompt)
  end
end

--- The prompt of a turn that has started, unless something else, such as a code action, started it.
---@param event reasonix.wire.TurnEvent
---@return reasonix.Prompt?
function M.started(event)
  local prompt = vim.iter(steering):find(function(late) -- It came too late to join a turn.
    return late.text == event.text
  end) or queue[1]
  if not prompt or prompt.text ~= event.text and prompt.conversation.id ~= event.conversationId then
    return nil
  end
  prompt.conversation.id = event.conversationId
  remove(prompt)
  return prompt
end

function M.reset()
  for _, prompt in ipairs(vim.list_extend(steering, queue)) do
    drafts.release(prompt.text)
    M.give_back(prompt)
  end
  queue, steering = {}, {}
end

return M
