--- A buffer's lines as the server sees them.
---
--- LSP ends a line at a lone CR and Neovim doesn't, so the server gets a sign in its place.
local api = vim.api
local uris = require("reasonix.uris")
local M = {}

---@alias reasonix.Encoding 'utf-8'|'utf-16'|'utf-32'

local SIGN = "␍"

--- In a buffer with Unix line ends, a CR at the end of a line is half of a CRLF, and stays.
---@param line string
---@param eol string
---@return string
local function shown(line, eol)
  if not line:find("\r", 1, true) then
    return line
  end
  local tail = eol == "\n" and line:sub(-1) == "\r" and "\r" or ""
  return line:sub(1, #line - #tail):gsub("\r", SIGN) .. tail
end

--- The text of lines, each with its line end. They are counted as by nvim_buf_get_lines().
---@param buf integer
---@param eol string
---@param first integer
---@param last integer
---@return string
function M.text(buf, eol, first, last)
  local lines = api.nvim_buf_get_lines(buf, first, last, false)
  for index, line in ipairs(lines) do
    lines[index] = shown(line, eol)
  end
  table.insert(lines, "")
  return table.concat(lines, eol)
end

--- Turns the signs in new text back into CRs, if CRs are what they stand for in the lines that it
--- replaces or, where those have none, in the buffer. It returns nil if they may stand for either.
---@param text string
---@param buf integer
---@param eol string
---@param first integer
---@param last integer
---@return string?
function M.restore(text, buf, eol, first, last)
  if not text:find(SIGN, 1, true) then
    return text
  end
  for _, span in ipairs({ { first, last }, { 0, -1 } }) do
    local has_cr, has_sign = false, false
    for _, line in ipairs(api.nvim_buf_get_lines(buf, span[1], span[2], false)) do
      has_cr = has_cr or shown(line, eol) ~= line
      has_sign = has_sign or line:find(SIGN, 1, true) ~= nil
    end
    if has_cr then
      return not has_sign and text:gsub(SIGN, "\r") or nil
    elseif has_sign then
      return text
    end
  end
  return text
end

--- Converts a position's character from one encoding to another. Ours is always UTF-16, in which
--- a CR and its sign have the same length. A buffer's columns are in UTF-8.
---@param line string
---@param character integer
---@param from reasonix.Encoding
---@param to reasonix.Encoding
---@return integer
function M.convert(line, character, from, to)
  return vim.str_utfindex(line, to, vim.str_byteindex(line, from, character, false), false)
end

--- Returns a function that gives a file's line, from its buffer if that is loaded. It reads each file once.
---@return fun(uri: string, row: integer): string
function M.reader()
  local files = {} ---@type table<string, string[]>
  return function(uri, row)
    if not files[uri] then
      local buf, path = uris.buffer(uri), uris.path(uri)
      files[uri] = buf and api.nvim_buf_is_loaded(buf) and api.nvim_buf_get_lines(buf, 0, -1, false)
        or path and vim.fn.filereadable(path) == 1 and vim.fn.readfile(path)
        or {}
    end
    return files[uri][row + 1] or ""
  end
end

return M
