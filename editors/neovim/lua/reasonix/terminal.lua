--- The output in a :terminal buffer, as text to attach.
local api = vim.api
local M = {}

--- The column at which the terminal breaks a long line.
---@param buf integer
---@return integer
local function width_of(buf)
  local width = 0
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    width = math.max(width, api.nvim_win_get_width(win) - vim.fn.getwininfo(win)[1].textoff)
  end
  return width
end

--- Rows that are full are joined to the next, since a guard would miss a key that is broken in two.
--- The window may have been wider when they were printed, so a longest row that overflows it counts too.
---@param buf integer
---@param first? integer
---@param last? integer
---@return string
function M.text(buf, first, last)
  local rows, width = api.nvim_buf_get_lines(buf, 0, -1, false), width_of(buf)
  local widths = vim.tbl_map(api.nvim_strwidth, rows)
  local longest = vim.iter(widths):fold(0, math.max)
  local parts = {}
  for index = first or 1, last or #rows do
    local full = widths[index] == width or widths[index] == longest and longest > width
    table.insert(parts, rows[index] .. (full and "" or "\n"))
  end
  return (table.concat(parts):gsub("%s+$", "\n"))
end

return M
