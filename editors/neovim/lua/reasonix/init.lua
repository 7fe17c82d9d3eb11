--- The public Lua API. Every other module is private.
local M = {}

--- The model, work in progress and plugins' status lines, escaped for 'statusline'.
--- It is empty while the server isn't running.
---@return string
function M.statusline()
  return package.loaded["reasonix.status"] and require("reasonix.status").line() or ""
end

--- Whether ghost text is on screen.
---@return boolean
function M.has_suggestion()
  return require("reasonix.ghost").visible()
end

--- Whether a next edit is on screen, with no ghost text, completion menu or snippet in its way.
---@return boolean
function M.has_next_edit()
  return require("reasonix.nextedit").visible()
end

return M
