--- Nothing that arrives by itself takes the keyboard or moves the cursor.
---
--- Code that runs on a message from the server enters a window or opens a prompt only through take().
local api = vim.api
local async = require("reasonix.async")
local M = {}

local REPLY_MS = 5000 -- Later than this, the user is no longer waiting for the reply to a command.
local PAUSE_MS = 1000

local expected_at ---@type number?
local step_expected = false
local last_key = 0

vim.on_key(function(_, typed)
  if typed ~= "" then
    expected_at, step_expected, last_key = nil, false, async.now()
  end
end, api.nvim_create_namespace("reasonix.focus"))

--- Notes that the user has just asked for something that needs the keyboard, such as a list to pick from.
function M.expect()
  expected_at = async.now()
end

--- Runs work that takes the keyboard, if the user asked for it a moment ago and has pressed no key since.
---@param work fun()
---@return boolean ran
function M.take(work)
  local waiting = expected_at ~= nil and async.now() - expected_at < REPLY_MS
  expected_at = nil
  if waiting then
    work()
  end
  return waiting
end

--- Notes that the user now waits for the next step of a command, however long that takes.
function M.expect_step()
  step_expected = true
end

--- Whether the user has pressed no key since they began to wait for a step.
---@return boolean
function M.awaits_step()
  return step_expected
end

--- Like take(), for a step of a command that the user ran.
---@param work fun()
---@return boolean ran
function M.take_step(work)
  if step_expected then
    expected_at, step_expected = async.now(), false
  end
  return M.take(work)
end

---@param condition fun(): boolean
---@param work fun()
local function when(condition, work)
  if condition() then
    return work()
  end
  vim.defer_fn(function()
    when(condition, work)
  end, 100)
end

--- Runs work that opens or closes windows, as soon as the command-line window is not in its way.
---@param work fun()
function M.arrange(work)
  when(function()
    return vim.fn.getcmdwintype() == ""
  end, work)
end

--- Runs work once the user is in Normal mode.
---@param work fun()
function M.in_normal_mode(work)
  when(function()
    return api.nvim_get_mode().mode == "n"
  end, work)
end

--- Closes Neovim's own prompt if it is still open and empty once the user pauses. Closed any sooner,
--- it would leave the rest of their typing to run as Normal mode commands.
---@param still_open fun(): boolean
function M.close_prompt(still_open)
  when(function()
    return async.now() - last_key >= PAUSE_MS
  end, function()
    if still_open() and vim.fn.getcmdtype():find("[@-]") and vim.fn.getcmdline() == "" then
      api.nvim_input("<Esc>")
    end
  end)
end

--- Runs work that prints a message, without the "Press ENTER" or "More" prompt that a long one brings.
---@param work fun()
function M.print(work)
  when(function()
    return not api.nvim_get_mode().mode:find("^[cr]")
  end, function()
    local options, more = vim.o.messagesopt, vim.o.more
    vim.o.messagesopt, vim.o.more = "wait:0," .. (options:match("history:%d+") or "history:500"), false
    local ok, err = pcall(work)
    vim.o.messagesopt, vim.o.more = options, more
    assert(ok, err)
  end)
end

return M
