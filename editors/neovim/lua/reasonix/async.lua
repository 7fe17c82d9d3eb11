--- Waiting inside a coroutine, such as the one in which Neovim runs a request's handler.
--- Unlike vim.wait(), it lets the user go on typing.
local M = {}

local POLL_MS = 20

--- The milliseconds since some fixed moment.
---@return number
function M.now()
  return vim.uv.hrtime() / 1e6
end

--- Waits until the condition holds, for at most limit milliseconds.
---@param limit number
---@param condition fun(): boolean?
---@return boolean held
function M.wait(limit, condition)
  local thread, deadline = coroutine.running(), M.now() + limit
  while not condition() do
    if M.now() >= deadline then
      return false
    end
    vim.defer_fn(function()
      assert(coroutine.resume(thread))
    end, POLL_MS)
    coroutine.yield()
  end
  return true
end

return M
