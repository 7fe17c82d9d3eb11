--- Draws a next edit: the old text struck through, and the new after it or on rows below.
local api = vim.api
local M = {}

local namespace = api.nvim_create_namespace("reasonix.nextedit")

api.nvim_set_hl(0, "ReasonixNextNew", { link = "DiffAdd", default = true })
api.nvim_set_hl(0, "ReasonixNextOld", { link = "DiffDelete", default = true })
api.nvim_set_hl(0, "ReasonixNextHint", { link = "Comment", default = true })
api.nvim_set_hl(0, "ReasonixStruck", { strikethrough = true, default = true })

---@param buf integer
function M.clear(buf)
  if api.nvim_buf_is_valid(buf) then
    api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  end
end

--- A position as a row and a byte column. One past the last line becomes that line's end.
---@param buf integer
---@param position lsp.Position
---@return integer row
---@return integer column
function M.place(buf, position)
  local row = math.min(position.line, api.nvim_buf_line_count(buf) - 1)
  local line = api.nvim_buf_get_lines(buf, row, row + 1, true)[1]
  return row, row < position.line and #line or vim.str_byteindex(line, "utf-16", position.character, false)
end

---@param buf integer
---@param edit lsp.TextEdit
---@param hint string? shown at the end of the cursor's line
function M.draw(buf, edit, hint)
  M.clear(buf)
  local row, column = M.place(buf, edit.range.start)
  local end_row, end_column = M.place(buf, edit.range["end"])
  for _, group in ipairs({ "ReasonixNextOld", "ReasonixStruck" }) do
    api.nvim_buf_set_extmark(buf, namespace, row, column, { end_row = end_row, end_col = end_column, hl_group = group })
  end
  local rows = vim.tbl_map(function(line)
    local spaced = line:gsub("%z", "\n"):gsub("\t", (" "):rep(vim.bo[buf].tabstop))
    return { { vim.fn.strtrans(spaced), "ReasonixNextNew" } }
  end, vim.split(edit.newText, "\r?\n"))
  local ends_line, at = #rows > 1 and rows[#rows][1][1] == "", edit.range["end"]
  if ends_line and at.line > 0 and at.character == 0 and edit.range.start.character == 0 then
    table.remove(rows) -- These are whole lines, which go before the one that the range ends at.
    api.nvim_buf_set_extmark(buf, namespace, at.line - 1, 0, { virt_lines = rows })
  else
    local first = table.remove(rows, 1)
    if rows[1] then
      table.insert(first, { "⏎", "ReasonixNextNew" })
    end
    if ends_line then
      table.remove(rows)
    end
    local new = { virt_text = first, virt_text_pos = "inline", virt_lines = rows }
    api.nvim_buf_set_extmark(buf, namespace, end_row, end_column, new)
  end
  if hint then
    local cursor = api.nvim_win_get_cursor(0)[1] - 1
    api.nvim_buf_set_extmark(buf, namespace, cursor, 0, { virt_text = { { hint, "ReasonixNextHint" } } })
  end
end

return M
