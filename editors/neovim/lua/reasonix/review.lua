--- Keeps each waiting proposal on show: in its buffer, in the diff window and in the quickfix list.
local api = vim.api
local controls = require("reasonix.controls")
local correction = require("reasonix.correction")
local diffview = require("reasonix.diffview")
local documents = require("reasonix.documents")
local focus = require("reasonix.focus")
local inline = require("reasonix.inline")
local pending = require("reasonix.pending")
local quickfix = require("reasonix.quickfix")
local reviewkeys = require("reasonix.reviewkeys")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

---@param proposal reasonix.wire.Proposal
local function draw(proposal)
  local buf = documents.buffer(proposal.uri)
  if buf then
    reviewkeys.lend(buf)
  end
  inline.draw(proposal, buf and reviewkeys.hints(buf, proposal) or {})
end

--- The keys work wherever their hint can be seen: in a buffer with a change, and beside the diff window.
local function update_keys()
  ---@param buf integer
  local function needed(buf)
    return diffview.proposal() and vim.fn.bufwinid(buf) > 0 or pending.in_buffer(buf)[1]
  end
  for _, buf in ipairs(vim.fn.tabpagebuflist()) do
    if vim.bo[buf].buftype == "" and needed(buf) then
      reviewkeys.lend(buf)
    end
  end
  reviewkeys.take_back_unless(needed)
end

--- The first proposal that its buffer doesn't show whole.
---@return reasonix.wire.Proposal?
local function first_hidden()
  return vim.iter(pending.all()):find(function(proposal)
    return #(proposal.warnings or {}) > 0 or not inline.in_view(proposal.proposalId)
  end)
end

--- Keeps the diff window open, unless the buffers show all there is to see.
local function update_diff()
  if not pending.all()[1] then
    return diffview.close()
  end
  diffview.refresh()
  local hidden = not diffview.proposal() and first_hidden()
  if hidden then
    diffview.show(hidden)
    diffview.show(first_hidden() or hidden) -- The new window may have pushed an earlier one out of view.
  end
end

local function update_windows()
  focus.arrange(function()
    update_diff()
    quickfix.follow()
    update_keys()
  end)
end

local received = {} ---@type table<string, table<string, true>> the proposals of each set that is still arriving

--- Notes a proposal's arrival, and returns whether more of its set are on their way.
---@param proposal reasonix.wire.Proposal
---@return boolean
local function awaits_more(proposal)
  local known = pending.with("setId", proposal.setId)[1] ~= nil
  local ids = received[proposal.setId] or not known and {} or nil
  if ids then
    ids[proposal.proposalId] = true
  end
  received[proposal.setId] = proposal.state == "pending" and ids and vim.tbl_count(ids) < proposal.setSize and ids
    or nil
  return received[proposal.setId] ~= nil
end

---@param proposal reasonix.wire.Proposal A pending one comes again when a part of it has been decided.
function M.on_proposal(proposal)
  local incomplete = awaits_more(proposal)
  pending.update(proposal)
  correction.on_proposal(proposal)
  if proposal.state == "pending" then
    draw(proposal)
  else
    inline.clear(proposal.proposalId)
  end
  controls.show("review", pending.ids())
  if not incomplete then -- The diff window gets the height of the whole set.
    update_windows()
  end
  status.changed()
end

function M.reset()
  local dropped = pending.all()
  if dropped[1] then
    ui.warn(("the change to %s was dropped, since the server stopped"):format(dropped[1].name))
  end
  for _, proposal in ipairs(dropped) do
    M.on_proposal(vim.tbl_extend("force", proposal, { state = "withdrawn" }))
  end
end

-- Added lines are wrapped to their window, and a reread buffer has lost its marks.
api.nvim_create_autocmd({ "WinResized", "BufWinEnter", "WinEnter", "BufReadPost" }, {
  group = api.nvim_create_augroup("reasonix.review", {}),
  callback = function()
    if pending.all()[1] then
      vim.schedule(function()
        update_keys()
        vim.cmd.redrawstatus({ bang = true }) -- for the diff's window bar
        for _, proposal in ipairs(pending.all()) do
          if vim.fn.bufwinid(documents.buffer(proposal.uri) or -1) > 0 then
            draw(proposal)
          end
        end
      end)
    end
  end,
})

return M
