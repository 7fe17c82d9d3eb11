--- Takes the user to a waiting change: in its file if it is drawn there, or else in the diff.
local api = vim.api
local diffview = require("reasonix.diffview")
local inline = require("reasonix.inline")
local pending = require("reasonix.pending")
local ui = require("reasonix.ui")
local M = {}

--- Goes to a line of a buffer, in the window that has it or else in the code window.
---@param buf integer
---@param line integer
function M.to_line(buf, line)
  local win = vim.fn.bufwinid(buf) > 0 and vim.fn.bufwinid(buf) or ui.code_window()
  api.nvim_set_current_win(win or api.nvim_open_win(buf, false, { split = "left", win = -1 }))
  vim.cmd("normal! m'")
  vim.cmd(("hide buffer %d"):format(buf))
  vim.bo[buf].buflisted = true
  api.nvim_win_set_cursor(0, { math.min(line, api.nvim_buf_line_count(buf)), 0 })
  vim.cmd("normal! ^zv")
end

---@param proposal? reasonix.wire.Proposal
---@param hunk_id? string by default its first hunk
function M.to(proposal, hunk_id)
  if not proposal then
    return ui.notify("no edit is waiting")
  end
  local drawn, buf = inline.hunks(proposal.proposalId)
  if not buf then
    return api.nvim_set_current_win(diffview.show(proposal))
  end
  local hunk = vim.iter(drawn):find(function(other)
    return other.id == hunk_id
  end) or drawn[1]
  M.to_line(buf, hunk.first)
  if not inline.in_view(proposal.proposalId) then
    vim.cmd("normal! zz") -- Its added lines are below the cursor.
  end
end

--- Goes to the next or previous hunk: in this file, then in the other files, and then round again.
--- The diff has them all, so there it stays in that window.
---@param step -1|1
function M.jump(step)
  local here, line, stops, target = api.nvim_get_current_buf(), vim.fn.line("."), {}, nil
  if here == ui.find("review") then
    return diffview.jump(step)
  end
  for _, proposal in ipairs(pending.all()) do
    local drawn, buf = inline.hunks(proposal.proposalId)
    for _, hunk in ipairs(buf and drawn or { {} }) do
      table.insert(stops, { proposal = proposal, buf = buf, hunk = hunk })
    end
  end
  for index = step > 0 and 1 or #stops, step > 0 and #stops or 1, step do
    local stop = stops[index]
    if stop.buf == here and (stop.hunk.first - line) * step > 0 then
      target = stop
      break
    elseif stop.buf == here then
      target = stops[(index + step - 1) % #stops + 1]
    end
  end
  target = target or stops[step > 0 and 1 or #stops] or { hunk = {} }
  M.to(target.proposal, target.hunk.id)
end

return M
