--- The text of a read-only buffer, with its colours, its folds, and what <CR> does on each line.
local api = vim.api
local ui = require("reasonix.ui")
local M = {}

---@alias reasonix.Chunk [string, string?] text, and its highlight group

---@class reasonix.Key
---@field key? string
---@field label string

---@class reasonix.Page
---@field lines string[]
---@field folds [integer, integer][]
---@field spans { line: integer, from: integer, to: integer, group: string }[]
---@field actions table<integer, fun()> by line
---@field decision? integer the last line of the approval or the change set that waits

local namespace = api.nvim_create_namespace("reasonix.page")

---@return reasonix.Page
function M.new()
  return { lines = {}, folds = {}, spans = {}, actions = {} }
end

--- Adds one line.
---@param page reasonix.Page
---@param chunks reasonix.Chunk[]
---@param action? fun()
function M.row(page, chunks, action)
  local line, text = #page.lines + 1, ""
  for _, chunk in ipairs(chunks) do
    if chunk[2] then
      table.insert(page.spans, { line = line, from = #text, to = #text + #chunk[1], group = chunk[2] })
    end
    text = text .. chunk[1]
  end
  page.lines[line], page.actions[line] = text, action
end

--- Adds lines, and a blank one after them.
---@param page reasonix.Page
---@param lines string[]
---@param group? string for the first line
---@param fold? boolean
function M.paragraph(page, lines, group, fold)
  if #lines == 0 then
    return
  end
  if fold then
    table.insert(page.folds, { #page.lines + 1, #page.lines + #lines })
  end
  M.row(page, { { lines[1], group } })
  table.insert(vim.list_extend(page.lines, lines, 2), "")
end

--- Names keys in rows of at most that width, so that none is parted from its label.
---@param keys reasonix.Key[]
---@param width integer
---@param group string for the labels
---@return reasonix.Chunk[][]
function M.legend(keys, width, group)
  local rows, used = {}, math.huge
  for _, entry in ipairs(keys) do
    local key, label = entry.key and entry.key .. " " or "", ui.one_line(entry.label)
    local cells = api.nvim_strwidth(key .. label)
    if used + 3 + cells > width then
      table.insert(rows, {})
      used = cells
    else
      table.insert(rows[#rows], { " · ", "Comment" })
      used = used + 3 + cells
    end
    vim.list_extend(rows[#rows], { { key, "Special" }, { label, group } })
  end
  return rows
end

--- Adds a legend that fits the chat's window, and a blank line after it.
---@param page reasonix.Page
---@param keys reasonix.Key[]
---@param group string
function M.keys(page, keys, group)
  local win = ui.window("chat")
  for _, row in ipairs(M.legend(keys, win and api.nvim_win_get_width(win) or 36, group)) do
    M.row(page, row)
  end
  table.insert(page.lines, "")
end

---@param page reasonix.Page
---@param buf integer
function M.paint(page, buf)
  ui.fill(buf, page.lines)
  api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  for _, span in ipairs(page.spans) do
    api.nvim_buf_set_extmark(buf, namespace, span.line - 1, span.from, { end_col = span.to, hl_group = span.group })
  end
end

return M
