--- Prompts on their way to the server. Each waits until the turn of the one before it has started,
--- since only that tells which conversation a first prompt began.
local api = vim.api
local attachment = require("reasonix.attachment")
local client = require("reasonix.client")
local documents = require("reasonix.documents")
local drafts = require("reasonix.drafts")
local sidebar = require("reasonix.sidebar")
local ui = require("reasonix.ui")
local M = {}

---@class reasonix.Prompt
---@field text string
---@field conversation reasonix.Conversation
---@field attachment? reasonix.Attachment
---@field near? string

local queue = {} ---@type reasonix.Prompt[] The first has been sent.

--- Returns a prompt that came to nothing, and its attachment, to the user.
---@param prompt reasonix.Prompt
---@return boolean given else it can be recalled
function M.give_back(prompt)
  local given = drafts.give_back(sidebar.prompt_buffer(), prompt.text)
  if given and not attachment.current then
    attachment.set(prompt.attachment)
  end
  return given
end

local send ---@type fun(prompt: reasonix.Prompt)

---@param prompt reasonix.Prompt
---@return boolean was_first
local function remove(prompt)
  if queue[1] ~= prompt then
    return false
  end
  table.remove(queue, 1)
  if queue[1] then
    send(queue[1])
  end
  return true
end

function send(prompt)
  local conversation = prompt.conversation
  local buf = prompt.attachment and prompt.attachment.buf or api.nvim_get_current_buf()
  if conversation.id and conversation.maybe_lost then
    return client.execute("history", { ["do"] = "read", conversationId = conversation.id }, function()
      conversation.maybe_lost = false
      send(prompt)
    end, function()
      conversation.id, conversation.maybe_lost = nil, false
      send(prompt)
    end)
  end
  client.with_buffer(buf, function()
    local label, range = attachment.describe(prompt.attachment)
    client.execute("ask", {
      prompt = prompt.text,
      uri = label and documents.uri(buf),
      range = range,
      near = prompt.near,
      conversationId = conversation.id,
      wait = true,
    }, function()
      remove(prompt)
    end, function(message)
      local never_started = remove(prompt)
      if never_started then
        M.give_back(prompt)
      end
      if never_started or not ui.window("chat") then -- else the transcript shows it
        ui.warn(message)
      end
    end)
  end)
end

--- Sends a prompt with what is attached.
---@param text string
---@param conversation reasonix.Conversation
function M.add(text, conversation)
  drafts.remember(text)
  table.insert(
    queue,
    { text = text, conversation = conversation, attachment = attachment.current, near = attachment.near() }
  )
  attachment.set(nil)
  if #queue == 1 then
    send(queue[1])
  end
end

--- The prompt of a turn that has started, unless something else, such as a code action, started it.
---@param event reasonix.wire.TurnEvent
---@return reasonix.Prompt?
function M.started(event)
  local prompt = queue[1]
  if not prompt or prompt.text ~= event.text and prompt.conversation.id ~= event.conversationId then
    return nil
  end
  prompt.conversation.id = event.conversationId
  remove(prompt)
  return prompt
end

function M.reset()
  for _, prompt in ipairs(queue) do
    M.give_back(prompt)
  end
  queue = {}
end

return M
