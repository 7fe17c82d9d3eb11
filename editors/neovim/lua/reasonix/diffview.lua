--- The window that shows every waiting proposal, as one diff.
local api = vim.api
local controls = require("reasonix.controls")
local filechange = require("reasonix.filechange")
local hunks = require("reasonix.hunks")
local pages = require("reasonix.page")
local pending = require("reasonix.pending")
local reviewkeys = require("reasonix.reviewkeys")
local ui = require("reasonix.ui")
local M = {}

local places = {} ---@type reasonix.DiffLine[]

---@return reasonix.DiffLine?
local function place()
  local win = ui.window("review")
  return win and places[api.nvim_win_get_cursor(win)[1]]
end

--- The proposal and the hunk at the window's cursor, if this tab page has the window.
---@return reasonix.wire.Proposal?
---@return string? hunk_id
function M.proposal()
  local at = place()
  local proposal = at and pending.with("proposalId", at.file.proposalId)[1]
  if not at or not proposal then
    return nil
  end
  -- Each line of a hunk, added or removed, has its own sum of the two texts' line numbers.
  local hunk = hunks.nearest(at.file.hunks or {}, at.old + at.new, function(other)
    return other.original.start + other.proposed.start, other.original["end"] + other.proposed["end"] - 1
  end)
  return proposal, hunk and hunk.hunkId
end

---@return integer buf
function M.buffer()
  local keys = reviewkeys.all()
  keys["<CR>"] = {
    "go to this change in its file",
    function()
      require("reasonix.navigate").to(M.proposal())
    end,
  }
  return (ui.buffer("review", "diff", keys))
end

--- The line of a proposal's heading.
---@param id? string
---@return integer? line
function M.line_of(id)
  for line, at in ipairs(places) do
    if at.file.proposalId == id then
      return line
    end
  end
end

--- Puts the window's cursor on a proposal, with its heading at the top.
---@param win integer
---@param line integer
local function scroll_to(win, line)
  api.nvim_win_call(win, function()
    local last_top = math.max(1, #places - vim.fn.winheight(0) + 1)
    vim.fn.winrestview({ lnum = line, col = 0, topline = math.min(line, last_top) })
  end)
end

--- Rewrites the diff. If the file at the cursor has gone, the cursor goes to the one that followed it.
function M.refresh()
  local win, old, page = ui.window("review"), places, nil
  local from = win and api.nvim_win_get_cursor(win)[1] or 1
  page, places = filechange.diffs(pending.all())
  pages.paint(page, M.buffer())
  if not win or not old[from] or (place() or { file = {} }).file.proposalId == old[from].file.proposalId then
    return
  end
  local following = vim.iter(old):skip(from - 1):find(function(at)
    return M.line_of(at.file.proposalId) ~= nil
  end)
  scroll_to(win, following and M.line_of(following.file.proposalId) or 1)
end

--- It names the keys only where they are about the file at this window's cursor.
---@return string
function M.winbar()
  local proposal, others = M.proposal(), #pending.all() - 1
  if not proposal then
    return ""
  end
  local all = #pending.with("setId", proposal.setId) > 1 and "gA all · " or ""
  local more = others > 0 and (" (%d more)"):format(others) or ""
  local user = tonumber(vim.g.actual_curbuf) or 0 -- The window bar's own buffer is the current one here.
  local applies = user == ui.find("review") or vim.bo[user].buftype == "" and not pending.in_buffer(user)[1]
  local keys = applies and "ga accept · gr reject · " .. all or "Diff · "
  return (" %s%%<%s%s"):format(keys, ui.literal(proposal.name), more)
end

--- Shows a proposal, and leaves the user in their window.
---@param proposal reasonix.wire.Proposal
---@return integer win
function M.show(proposal)
  M.refresh()
  local win = ui.window("review")
  if not win then
    local height = math.min(#places + 2, math.floor(vim.o.lines / 2))
    win = ui.split(M.buffer(), { split = "below", win = ui.code_window() or -1, height = height })
    vim.w[win].reasonix_diff, vim.wo[win][0].cursorline = true, true
  end
  vim.wo[win][0].winbar = "%{%v:lua.require'reasonix.diffview'.winbar()%}"
  if M.proposal() ~= proposal then
    scroll_to(win, M.line_of(proposal.proposalId) or 1)
  end
  controls.show("diff", win .. " " .. proposal.proposalId)
  return win
end

--- Moves the cursor, which is in this window, to the next or previous hunk.
---@param step -1|1
function M.jump(step)
  api.nvim_win_set_cursor(0, { filechange.next_stop(places, vim.fn.line("."), step), 0 })
end

function M.close()
  local inside = ui.window("review") == api.nvim_get_current_win()
  places = {}
  for _, win in ipairs(vim.fn.win_findbuf(ui.find("review") or -1)) do
    if not vim.w[win].reasonix_diff then -- The quickfix list put the diff in a window of the user's.
      vim.fn.win_execute(win, "silent! buffer #")
    end
  end
  ui.close("review")
  if inside and vim.bo.buftype == "" then
    reviewkeys.lend(api.nvim_get_current_buf()) -- A second press lands here.
  end
end

return M
