--- The subcommands of :Reasonix.
local api = vim.api
local attachment = require("reasonix.attachment")
local chat = require("reasonix.chat")
local client = require("reasonix.client")
local focus = require("reasonix.focus")
local panels = require("reasonix.panels")
local review = require("reasonix.review")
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
local commands = {}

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
  if call.first and refused(call.buf) then
    return
  end
  local empty = api.nvim_buf_get_offset(call.buf, api.nvim_buf_line_count(call.buf)) <= 1
  if call.first or not (call.bang or empty or client.refusal(call.buf)) then
    attachment.attach(call.buf, call.first, call.last)
  elseif call.bang then
    attachment.set(nil)
  end
  if call.text == "" then
    client.with_buffer(call.buf, function() end)
    sidebar.write()
  else
    chat.ask(call.text)
  end
end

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

function commands.accept()
  review.decide("accept")
end

function commands.reject()
  review.decide("reject")
end

function commands.diff()
  review.diff()
end

function commands.next()
  review.jump(1)
end

function commands.previous()
  review.jump(-1)
end

commands.new = chat.new
commands.panels = panels.toggle
commands.answer = require("reasonix.questions").answer

function commands.stop()
  if client.get() then
    client.execute("stop", {})
  end
end

function commands.actions(call)
  panels.pick_action(call.first, call.last)
end

function commands.model(call)
  ---@param model reasonix.wire.Model
  local function choose(model)
    client.execute("model", { ref = model.ref }, function(result)
      ui.notify("the model is now " .. result.ref)
    end)
  end
  if call.text ~= "" then
    return choose({ ref = call.text })
  end
  focus.expect()
  client.execute("status", {}, function(now)
    ui.pick("Model:", now.models, function(model)
      return model.ref .. (model.ref == now.model and " (current)" or "")
    end, choose)
  end)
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

function commands.completion(call)
  client.execute("completion", { trigger = call.text ~= "" and call.text or nil }, function(completion)
    ui.notify("completion is " .. status.completion(completion))
  end)
end

function commands.status()
  focus.expect()
  client.execute("status", {}, function(now)
    ui.view_reply("status", status.report(now))
  end)
end

function commands.request()
  focus.expect()
  client.execute("lastRequest", {})
end

function commands.reload()
  client.execute(client.get() and "reload" or "status", {}, function()
    ui.notify("reloaded")
  end)
end

function commands.log()
  local file = require("reasonix.process").log_file
  local lines = vim.fn.filereadable(file) == 1 and vim.fn.readfile(file) or {}
  table.insert(lines, 1, "The server's log. What it prints as it crashes is in " .. vim.lsp.log.get_filename())
  api.nvim_set_current_win(ui.view("log", vim.tbl_map(ui.one_line, lines), "log"))
  api.nvim_win_set_cursor(0, { #lines, 0 })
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
  local name = line:match("R%a*!?%s+(%S+)%s")
  local choices = not name and vim.tbl_keys(commands)
    or name == "completion" and { "auto", "manual", "off" }
    or name == "history" and { "delete" }
    or name == "model" and status.current and vim.tbl_map(function(model)
      return model.ref
    end, status.current.models)
    or {}
  table.sort(choices)
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, word)
  end, choices)
end

return M
