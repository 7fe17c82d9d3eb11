--- Changed files in the quickfix list. A list of the user's own gives way only when they ask.
local diffview = require("reasonix.diffview")
local filechange = require("reasonix.filechange")
local inline = require("reasonix.inline")
local pending = require("reasonix.pending")
local ui = require("reasonix.ui")
local uris = require("reasonix.uris")
local M = {}

local WAITING = "Reasonix: changes that wait"

local list_id = -1

---@return boolean
local function is_current()
  return vim.fn.getqflist({ id = 0 }).id == list_id
end

---@param file reasonix.wire.FileChange
---@param place vim.quickfix.entry
---@return vim.quickfix.entry
local function entry(file, place)
  local text = vim.iter(filechange.details(file)):fold("", function(all, chunk)
    return all .. chunk[1]
  end)
  return vim.tbl_extend("force", place, { module = ui.one_line(file.name), text = vim.trim(text) })
end

--- A change that is not drawn in a buffer leads to its place in the diff.
---@return vim.quickfix.entry[]
local function waiting_entries()
  return vim.tbl_map(function(proposal)
    local drawn, buf = inline.hunks(proposal.proposalId)
    return entry(proposal, {
      bufnr = buf or diffview.buffer(),
      lnum = buf and drawn[1].first or diffview.line_of(proposal.proposalId),
    })
  end, pending.all())
end

---@param title string
---@param items vim.quickfix.entry[]
local function set(title, items)
  if is_current() then
    vim.fn.setqflist({}, "u", { title = title, items = items })
  else
    vim.fn.setqflist({}, " ", { nr = "$", title = title, items = items })
    list_id = vim.fn.getqflist({ id = 0 }).id
  end
end

--- Keeps the list of waiting changes true. It makes one if that displaces no other list.
function M.follow()
  local items, ours = waiting_entries(), vim.fn.getqflist({ id = list_id, title = 0 })
  if items[1] and (is_current() or vim.fn.getqflist({ nr = "$" }).nr == 0) then
    set(WAITING, items)
  elseif ours.title == WAITING then
    vim.fn.setqflist({}, "u", { id = list_id, items = items })
    if is_current() and vim.bo.buftype ~= "quickfix" then -- Closing it under the cursor would move that.
      vim.cmd.cclose()
    end
  end
end

---@param title string
---@param items vim.quickfix.entry[]
local function open(title, items)
  set(title, items)
  vim.fn.win_gotoid(ui.code_window() or 0) -- An entry opens in the window that the user came from.
  vim.cmd(("belowright copen %d"):format(math.min(#items + 1, 10)))
end

function M.open_waiting()
  diffview.refresh()
  open(WAITING, waiting_entries())
end

---@param files reasonix.wire.FileChange[] of a turn, with their diffs
function M.open_changed(files)
  open(
    "Reasonix: changed files",
    vim.tbl_map(function(file)
      local _, places = filechange.diffs({ file })
      local line = places[filechange.next_stop(places, 0, 1)].new + 1
      return entry(file, file.change ~= "deleted" and { filename = uris.path(file.uri), lnum = line } or {})
    end, files)
  )
end

return M
