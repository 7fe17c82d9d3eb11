--- The subcommands of :Reasonix.
local api = vim.api
local attachment = require("reasonix.attachment")
local chat = require("reasonix.chat")
local changes = require("reasonix.changes")
local client = require("reasonix.client")
local decisions = require("reasonix.decisions")
local focus = require("reasonix.focus")
local navigate = require("reasonix.navigate")
local panels = require("reasonix.panels")
local pending = require("reasonix.pending")
local sidebar = require("reasonix.sidebar")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

---@class reasonix.Call
---@field text string what follows the subcommand
---@field buf integer
---@field first? integer of the range
---@field last? integer
---@field bang boolean

---@type table<string, fun(call: reasonix.Call)>
local commands = vim.tbl_extend("error", {}, require("reasonix.settings"))

--- The words that may follow a subcommand.
local words = {
  accept = { "all", "hunk", "rest" },
  reject = { "all", "because", "hunk" },
  completion = { "auto", "manual", "off" },
  history = { "delete" },
  plugin = { "disable", "enable", "install", "list", "remove", "update" },
}

--- Warns, and returns true, if the buffer is kept from the server.
---@param buf integer
---@return boolean
local function refused(buf)
  local refusal = client.refusal(buf)
  if refusal then
    ui.warn(refusal)
  end
  return refusal ~= nil
end

function commands.ask(call)
  local attached, refusal = attachment.of_buffer(call.buf, call.first, call.last)
  local empty = api.nvim_buf_get_offset(call.buf, api.nvim_buf_line_count(call.buf)) <= 1
  if call.first and refusal then
    return ui.warn(refusal)
  elseif call.first or attached and not (call.bang or empty) then
    attachment.replace(attached)
  elseif call.bang then
    attachment.replace(nil)
  end
  if call.text == "" then
    client.with_buffer(call.buf, function() end)
    sidebar.write()
  else
    chat.ask(call.text)
  end
end

function commands.attach(call)
  local attached, refusal
  if call.text == "" then
    attached, refusal = attachment.of_buffer(call.buf, call.first, call.last)
  else
    attached, refusal = attachment.of_path(call.text)
  end
  if not attached then
    return ui.warn(refusal or "")
  end
  attached.kept = true
  attachment.add(attached)
  ui.notify("the next prompt goes with " .. attachment.label())
end

function commands.steer(call)
  if call.text == "" then
    return sidebar.write()
  end
  chat.ask(call.text, true)
end

function commands.retry(call)
  require("reasonix.retry").last(call.text ~= "" and call.text or nil)
end

commands.resend = require("reasonix.retry").edit

function commands.chat(call)
  if call.text == "" and not call.first and ui.window("chat") then
    return sidebar.close()
  end
  call.bang = true
  commands.ask(call)
end

function commands.edit(call)
  if refused(call.buf) then
    return
  end
  ---@param instruction? string
  local function edit(instruction)
    if instruction and vim.trim(instruction) ~= "" then
      require("reasonix.rewrite").ask(
        call.buf,
        call.first or 1,
        call.last or api.nvim_buf_line_count(call.buf),
        instruction
      )
    end
  end
  if call.text == "" then
    vim.ui.input({ prompt = "What should change? ", default = require("reasonix.drafts").instruction }, edit)
  else
    edit(call.text)
  end
end

function commands.accept(call)
  if call.text ~= "" and not vim.list_contains(words.accept, call.text) then
    return ui.warn("accept takes hunk, all or rest")
  end
  decisions.decide("accept", call.text == "" and "file" or call.text --[[@as reasonix.Scope]])
end

function commands.reject(call)
  local word, reason = call.text:match("^(%S*)%s*(.*)")
  if word == "because" then
    decisions.reject_because(reason ~= "" and reason or nil)
  elseif call.text == "" or call.text == "hunk" or call.text == "all" then
    decisions.decide("reject", call.text == "" and "file" or call.text --[[@as reasonix.Scope]])
  else
    ui.warn('reject takes hunk, all, or "because" and a reason')
  end
end

function commands.correct()
  require("reasonix.correction").open(decisions.current())
end

function commands.diff()
  local proposal = decisions.current()
  if not proposal then
    return changes.diff(chat.changed_turn())
  end
  api.nvim_set_current_win(require("reasonix.diffview").show(proposal))
end

function commands.changes()
  if not pending.all()[1] then
    return changes.list(chat.changed_turn())
  end
  require("reasonix.quickfix").open_waiting()
end

function commands.undo()
  changes.undo(chat.changed_turn())
end

function commands.next()
  navigate.jump(1)
end

function commands.previous()
  navigate.jump(-1)
end

commands.new = chat.new
commands.panels = panels.toggle
commands.answer = require("reasonix.questions").answer

function commands.predict()
  local nextedit = require("reasonix.nextedit")
  if nextedit.visible() then
    nextedit.take()
  else
    nextedit.suggest()
  end
end

function commands.stop()
  if client.get() then
    client.execute("stop", {})
  end
end

function commands.actions(call)
  panels.pick_action(call.first, call.last)
end

function commands.history(call)
  focus.expect()
  client.execute("history", { ["do"] = "list" }, function(result)
    if #result.conversations == 0 then
      return ui.notify("there is no stored conversation")
    end
    local deleting = call.text == "delete"
    ui.pick(deleting and "Delete:" or "Resume:", result.conversations, function(stored)
      return ("%s  %s (%s)"):format(stored.updated:sub(1, 10), stored.title, vim.fs.basename(stored.root))
    end, function(stored)
      (deleting and chat.delete or chat.resume)(stored.conversationId)
    end)
  end)
end

---@param call vim.api.keyset.create_user_command.command_args
function M.run(call)
  local name, text = call.args:match("^(%S*)%s*(.-)%s*$")
  local command = commands[name == "" and "chat" or name]
  if not command then
    return ui.warn(('there is no subcommand "%s"; see :help :Reasonix'):format(name))
  end
  local ranged = call.range > 0
  command({
    text = text,
    buf = api.nvim_get_current_buf(),
    first = ranged and math.max(1, call.line1) or nil,
    last = ranged and math.max(1, call.line2) or nil,
    bang = call.bang,
  })
end

---@param word string
---@param line string up to the cursor
---@return string[]
function M.complete(word, line)
  local name, first = line:match("R%a*!?%s+(%S+)%s+(%S*%s?)")
  if name == "attach" or name == "plugin" and first == "install " then
    return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(word, name == "attach" and "file" or "dir"))
  end
  local now = status.current or { models = {}, providers = {}, plugins = {} }
  local named = (name == "model" or name == "retry") and now.models
    or name == "connect" and now.providers
    or name == "plugin" and first:find("%s") and now.plugins
  local choices = not name and vim.tbl_keys(commands)
    or named and vim.tbl_map(function(item)
      return item.ref or item.name
    end, named)
    or words[name]
    or {}
  table.sort(choices)
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, word)
  end, choices)
end

return M
