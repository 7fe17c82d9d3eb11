--- Where a proposal's hunks lie in its buffer.
local M = {}

---@class reasonix.Hunk
---@field id string
---@field row integer of the first removed line, or of the line that the added ones go before; from 0
---@field removed integer lines
---@field added string[]

---@diagnostic disable-next-line: deprecated (Neovim 0.11 has only vim.diff)
local diff = vim.text.diff or vim.diff

--- The text with Unix line ends, and one after its last line.
---@param text string
---@return string
local function plain(text)
  text = text:gsub("\r\n", "\n")
  return (text == "" or vim.endswith(text, "\n")) and text or text .. "\n"
end

--- The lines of a file's text.
---@param text? string
---@return string[]
function M.lines(text)
  local lines = vim.split(plain(text or ""), "\n")
  table.remove(lines)
  return lines
end

--- A proposal's hunks, moved past what has been typed since. There are none if typing touched one.
--- This is only for drawing: the server decides where a change lands.
---@param proposal reasonix.wire.Proposal
---@param present string
---@return reasonix.Hunk[]
function M.place(proposal, present)
  local count, proposed = #M.lines(proposal.original), M.lines(proposal.proposed)
  local options = { result_type = "indices", algorithm = "histogram" }
  local typed = count > 0 and diff(plain(proposal.original), plain(present), options) or {} --[[@as integer[][] ]]
  local placed = {}
  for _, hunk in ipairs(proposal.hunks or {}) do
    local first, last, shift = math.min(hunk.original.start, count), math.min(hunk.original["end"], count), 0
    for _, typing in ipairs(typed) do
      local start, removed, _, added = unpack(typing)
      local row = removed == 0 and start or start - 1
      if row + removed <= first then
        shift = shift + added - removed
      elseif row < last then
        return {}
      end
    end
    local added = vim.list_slice(proposed, hunk.proposed.start + 1, hunk.proposed["end"])
    table.insert(placed, { id = hunk.hunkId, row = first + shift, removed = last - first, added = added })
  end
  return placed
end

--- The item whose lines are nearest to a line, and how far those are from it.
---@generic T
---@param items T[]
---@param line integer
---@param span fun(item: T): integer, integer its first and last line
---@return T? item
---@return number distance
function M.nearest(items, line, span)
  local best, least = nil, math.huge
  for _, item in ipairs(items) do
    local first, last = span(item)
    local distance = math.max(first - line, line - last, 0)
    if distance < least then
      best, least = item, distance
    end
  end
  return best, least
end

return M
