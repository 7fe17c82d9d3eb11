--- Where a proposal's changes lie in its buffer.
local M = {}

---@class reasonix.Hunk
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

---@param before string
---@param after string
---@return reasonix.Hunk[]
local function between(before, after)
  local lines = vim.split(after, "\n")
  return vim.tbl_map(function(hunk)
    local start, removed, from, added = unpack(hunk)
    return {
      row = removed == 0 and start or start - 1,
      removed = removed,
      added = vim.list_slice(lines, from, from + added - 1),
    }
  end, diff(before, after, { result_type = "indices", algorithm = "histogram" }) --[[@as integer[][] ]])
end

--- The hunks that turn original into proposed, moved past what has been typed since. There are none
--- if typing touched one. This is only for drawing: the server decides where a change lands.
---@param original string
---@param proposed string
---@param present string
---@return reasonix.Hunk[]
function M.place(original, proposed, present)
  original = plain(original)
  local hunks, typed = between(original, plain(proposed)), between(original, plain(present))
  for _, hunk in ipairs(hunks) do
    local shift = 0
    for _, typing in ipairs(typed) do
      if typing.row + typing.removed <= hunk.row then
        shift = shift + #typing.added - typing.removed
      elseif typing.row < hunk.row + hunk.removed then
        return {}
      end
    end
    hunk.row = hunk.row + shift
  end
  return hunks
end

return M
