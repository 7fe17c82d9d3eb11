--- Makes text edits in a buffer. Neovim's own function turns every CR into a line break.
local api = vim.api
local lines = require("reasonix.lines")
local M = {}

---@alias reasonix.Splice [integer, integer, integer, integer, string[]] the arguments of nvim_buf_set_text()

--- Ends the buffer's undo step: setting 'undolevels' does that in any mode.
---@param buf integer
local function break_undo(buf)
  api.nvim_buf_call(buf, function()
    vim.cmd("let &l:undolevels = &l:undolevels")
  end)
end

---@param buf integer
---@param row integer
---@return string
local function line_at(buf, row)
  return api.nvim_buf_get_lines(buf, row, row + 1, false)[1] or ""
end

---@param buf integer
---@param position lsp.Position
---@return integer
local function column_at(buf, position)
  return vim.str_byteindex(line_at(buf, position.line), "utf-16", position.character, false)
end

--- The server's text has a line end after the last line. A buffer has no place after that one.
---@param buf integer
---@param range lsp.Range
---@param new string[]
---@return reasonix.Splice
local function splice(buf, range, new)
  local count, row, end_row = api.nvim_buf_line_count(buf), range.start.line, range["end"].line
  local column = column_at(buf, range.start)
  if end_row < count then
    return { row, column, end_row, column_at(buf, range["end"]), new }
  end
  if column == 0 and row > 0 then -- Start before the previous line end instead.
    row = math.min(row, count) - 1
    column = #line_at(buf, row)
    table.insert(new, 1, "")
  end
  if #new > 1 and new[#new] == "" then
    table.remove(new)
  end
  return { row, column, count - 1, #line_at(buf, count - 1), new }
end

--- Whether the buffer could still be written in its encoding with this text in it.
---@param buf integer
---@param text string
---@return boolean
local function encodable(buf, text)
  local encoding = vim.bo[buf].fileencoding
  if encoding == "" or encoding:find("^u[tc][fs]") then
    return true
  end
  return vim.iconv(vim.iconv(text, "utf-8", encoding) or "", encoding, "utf-8") == text
end

---@param buf integer
---@param edit lsp.TextEdit
---@return boolean
local function erases_all(buf, edit)
  local start = edit.range.start
  return edit.newText == ""
    and start.line + start.character == 0
    and edit.range["end"].line >= api.nvim_buf_line_count(buf)
end

--- Makes all of the edits as one undo step, or none of them.
---@param buf integer
---@param edits lsp.TextEdit[] in order, with the positions of the present text
---@param eol string the line end that the server knows the buffer by
---@return string? failure
function M.apply(buf, edits, eol)
  local splices = {} ---@type reasonix.Splice[]
  for _, edit in ipairs(edits) do
    local text = lines.restore(edit.newText, buf, eol, edit.range.start.line, edit.range["end"].line + 1)
    if not text then
      return "the file has both carriage returns and ␍ signs, which the edit does not tell apart"
    elseif not encodable(buf, text) then
      return ("the file's encoding, %s, lacks a character of the edit"):format(vim.bo[buf].fileencoding)
    end
    table.insert(splices, splice(buf, edit.range, vim.split(text, eol == "\n" and "\n" or "\r?\n")))
  end
  break_undo(buf)
  if #edits == 1 and erases_all(buf, edits[1]) then
    api.nvim_buf_set_lines(buf, 0, -1, false, {}) -- An empty line would be saved as a line end.
  else
    for index = #splices, 1, -1 do
      api.nvim_buf_set_text(buf, unpack(splices[index]))
    end
  end
  break_undo(buf)
end

--- Gives a new file its text, with that text's line ends.
---@param buf integer
---@param text string
function M.fill(buf, text)
  local dos = text:find("\r\n") ~= nil and not text:gsub("\r\n", ""):find("\n")
  local eol = dos and "\r\n" or "\n"
  vim.bo[buf].fileformat = dos and "dos" or "unix"
  vim.bo[buf].endofline = vim.endswith(text, "\n")
  break_undo(buf)
  if text ~= "" then
    api.nvim_buf_set_lines(buf, 0, -1, false, vim.split((text:gsub(eol .. "$", "")), eol))
  end
  break_undo(buf)
end

return M
