--- The window that shows a proposal as a unified diff.
local api = vim.api
local controls = require("reasonix.controls")
local reviewkeys = require("reasonix.reviewkeys")
local ui = require("reasonix.ui")
local M = {}

local shown ---@type reasonix.wire.Proposal?

--- The proposal that the window shows, if this tab page has the window.
---@return reasonix.wire.Proposal?
function M.proposal()
  return ui.window("review") and shown
end

local verbs = { changed = "Change", created = "Create", moved = "Move", deleted = "Delete" }

--- What a proposal does, such as "Move a.txt to b.txt".
---@param proposal reasonix.wire.Proposal
---@return string
function M.summary(proposal)
  local from = proposal.fromName and proposal.fromName .. " to " or ""
  return ui.one_line(("%s %s%s"):format(verbs[proposal.change] or "Change", from, proposal.name))
end

---@type table<string, [string, function]>
local keys = {}
for key, name in pairs({ ga = "accept", gr = "reject", ["]c"] = "next", ["[c"] = "previous" }) do
  keys[key] = {
    name,
    function()
      require("reasonix.review").key(name)
    end,
  }
end

--- Shows a proposal, and leaves the cursor where it is.
---@param proposal reasonix.wire.Proposal
---@param others integer how many more are waiting
---@return integer win
function M.show(proposal, others)
  local buf, lines = ui.buffer("review", "diff", keys), ui.lines(((proposal.diff or ""):gsub("\n$", "")))
  for index, warning in ipairs(proposal.warnings or {}) do
    table.insert(lines, index, "Warning: " .. ui.one_line(warning))
  end
  ui.fill(buf, lines)
  local height = math.min(#lines + 2, math.floor(vim.o.lines / 2))
  local win = ui.window("review") or ui.split(buf, { split = "below", win = ui.code_window() or -1, height = height })
  if shown ~= proposal then
    api.nvim_win_set_height(win, height)
    api.nvim_win_set_cursor(win, { 1, 0 })
  end
  shown = proposal
  controls.show("diff", proposal.proposalId)
  local more = others > 0 and (" (%d more)"):format(others) or ""
  vim.wo[win][0].winbar = " ga accept · gr reject · %<" .. ui.literal(M.summary(proposal)) .. more
  return win
end

function M.close()
  local inside = ui.window("review") == api.nvim_get_current_win()
  shown = nil
  ui.close("review")
  if inside and vim.bo.buftype == "" then
    reviewkeys.lend(api.nvim_get_current_buf()) -- A second press lands here.
  end
end

return M
