--- Asking a turn again, as it was or with its prompt edited.
local attachment = require("reasonix.attachment")
local chat = require("reasonix.chat")
local drafts = require("reasonix.drafts")
local outbox = require("reasonix.outbox")
local sidebar = require("reasonix.sidebar")
local ui = require("reasonix.ui")
local M = {}

--- Asks a turn again. The server has its attachments.
---@param turn reasonix.Turn
---@param changed { prompt?: string, model?: string }
function M.ask_again(turn, changed)
  local conversation, attachments = chat.conversation(), turn.sent and turn.sent.attachments or {}
  conversation.resending = nil
  if attachment.current == attachments then -- They were given back when the turn failed.
    attachment.set({})
  end
  outbox.add({
    text = changed.prompt or turn.prompt,
    conversation = conversation,
    attachments = attachments,
    retry = { turnId = turn.id, prompt = changed.prompt, model = changed.model },
  })
end

--- Asks the last turn again.
---@param model? string by default the one now chosen
function M.last(model)
  local turn, now = chat.turns()[#chat.turns()], require("reasonix.status").current
  if not turn then
    return ui.notify("there is no turn to ask again")
  elseif drafts.text(sidebar.prompt_buffer()) == turn.prompt then
    drafts.take_prompt(sidebar.prompt_buffer())
  end
  M.ask_again(turn, { model = model or now and now.model })
end

--- Puts the prompt of the turn at the cursor, or of the last, in the prompt window, to be sent in its
--- place. If one is there already, it will be sent as a new turn instead.
function M.edit()
  local conversation, last = chat.conversation(), chat.turns()[#chat.turns()]
  local turn = chat.at_cursor() or last
  if conversation.resending then
    conversation.resending = nil
  elseif not turn then
    ui.notify("there is no turn to ask again")
  elseif not turn.id and turn ~= last then
    ui.notify("that turn was stored by an older release, and can't be asked again")
  else
    conversation.resending = turn
    drafts.recall_prompt(sidebar.prompt_buffer(), turn.prompt)
    sidebar.write()
  end
  vim.cmd.redrawstatus({ bang = true })
end

--- How many turns the prompt that is being edited will replace.
---@return integer
function M.replaced()
  for index, turn in ipairs(chat.turns()) do
    if turn == chat.conversation().resending then
      return #chat.turns() - index + 1
    end
  end
  return 0
end

return M
