--- The proposals that wait: where each is shown, going from one to the next, and deciding on them.
local api = vim.api
local client = require("reasonix.client")
local controls = require("reasonix.controls")
local diffview = require("reasonix.diffview")
local documents = require("reasonix.documents")
local focus = require("reasonix.focus")
local inline = require("reasonix.inline")
local reviewkeys = require("reasonix.reviewkeys")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

local pending = {} ---@type reasonix.wire.Proposal[] oldest first

---@param id string
---@return integer index in pending, or the one after its last
local function index_of(id)
  for index, proposal in ipairs(pending) do
    if proposal.proposalId == id then
      return index
    end
  end
  return #pending + 1
end

---@param turn_id? string
---@return reasonix.wire.Proposal[]
function M.of_turn(turn_id)
  return vim.tbl_filter(function(proposal)
    return proposal.turnId == turn_id
  end, pending)
end

--- The proposal for a buffer. Of several, it is the one with a hunk nearest to the cursor.
---@param buf integer
---@return reasonix.wire.Proposal?
function M.in_buffer(buf)
  local best, least = nil, math.huge
  for _, proposal in ipairs(pending) do
    if documents.buffer(proposal.uri) == buf then
      best = best or proposal
      for _, line in ipairs((inline.starts(proposal.proposalId))) do
        if math.abs(line - vim.fn.line(".")) < least then
          best, least = proposal, math.abs(line - vim.fn.line("."))
        end
      end
    end
  end
  return best
end

--- The proposal that the user is looking at: this buffer's, else the diff window's, else the oldest.
---@return reasonix.wire.Proposal?
function M.current()
  return M.in_buffer(api.nvim_get_current_buf()) or diffview.proposal() or pending[1]
end

---@param verdict 'accept'|'reject'
---@param proposal? reasonix.wire.Proposal by default the current one
function M.decide(verdict, proposal)
  proposal = proposal or M.current()
  if not proposal then
    return ui.notify("no edit is waiting")
  end
  client.execute(verdict, { proposalId = proposal.proposalId }, function()
    local buf = documents.buffer(proposal.uri)
    if verdict == "accept" and buf and vim.bo[buf].modified and vim.fn.bufwinid(buf) < 0 then
      ui.notify(("%s is changed in buffer %d, and not saved"):format(proposal.name, buf))
    end
  end)
end

--- Goes to the diff of a proposal.
---@param proposal? reasonix.wire.Proposal by default the current one
function M.diff(proposal)
  proposal = proposal or M.current()
  if not proposal then
    return ui.notify("no edit is waiting")
  end
  api.nvim_set_current_win(diffview.show(proposal, #pending - 1))
end

--- Goes to the next or previous hunk: in this file, then in the other files, and then round again.
---@param step -1|1
function M.jump(step)
  local here, line, stops = api.nvim_get_current_buf(), vim.fn.line("."), {}
  local in_diff, target = here == ui.find("review") and diffview.proposal(), nil
  for _, proposal in ipairs(pending) do
    local starts, buf = inline.starts(proposal.proposalId)
    for _, start in ipairs(buf and starts or { 0 }) do
      table.insert(stops, { proposal = proposal, buf = buf, line = start })
    end
  end
  for index = step > 0 and 1 or #stops, step > 0 and #stops or 1, step do
    local stop = stops[index]
    if stop.buf == here and (stop.line - line) * step > 0 then
      target = stop
      break
    elseif stop.buf == here or not stop.buf and stop.proposal == in_diff then
      target = stops[(index + step - 1) % #stops + 1]
    end
  end
  target = target or stops[step > 0 and 1 or #stops]
  local win = target
    and target.buf
    and (vim.fn.bufwinid(target.buf) > 0 and vim.fn.bufwinid(target.buf) or ui.code_window())
  if not win then
    return M.diff(target and target.proposal)
  end
  api.nvim_set_current_win(win)
  vim.cmd("normal! m'")
  vim.cmd(("hide buffer %d"):format(target.buf))
  api.nvim_win_set_cursor(win, { target.line, 0 })
  vim.cmd("normal! ^zv")
end

--- What the keys of a diff, of a buffer with a change, and of the <Plug> maps do.
---@param name 'accept'|'reject'|'next'|'previous'
function M.key(name)
  if name == "next" or name == "previous" then
    return M.jump(name == "next" and 1 or -1)
  end
  controls.press(nil, function()
    local proposal = M.current()
    if proposal and proposal ~= diffview.proposal() and not inline.partly_in_view(proposal.proposalId) then
      diffview.show(proposal, #pending - 1) -- A key decides only on what the user can see.
    else
      M.decide(name == "accept" and "accept" or "reject", proposal)
    end
  end)
end

---@param proposal reasonix.wire.Proposal
local function draw(proposal)
  local buf = documents.buffer(proposal.uri)
  inline.draw(proposal, buf and reviewkeys.lend(buf) or "")
end

--- The keys work wherever their hint can be seen: in a buffer with a change, and beside the diff window.
local function update_keys()
  local function needed(buf)
    return M.in_buffer(buf) or diffview.proposal() and vim.fn.bufwinid(buf) > 0
  end
  for _, buf in ipairs(vim.fn.tabpagebuflist()) do
    if vim.bo[buf].buftype == "" and needed(buf) then
      reviewkeys.lend(buf)
    end
  end
  reviewkeys.take_back_unless(needed)
end

--- Keeps a waiting proposal in the diff window, unless their buffers show all there is to see.
local function update_diff()
  local shown = diffview.proposal()
  local wanted = shown and pending[index_of(shown.proposalId)]
    or vim.iter(pending):find(function(proposal)
      return #(proposal.warnings or {}) > 0 or not inline.in_view(proposal.proposalId)
    end)
  if wanted then
    diffview.show(wanted, #pending - 1)
  else
    diffview.close()
  end
  update_keys()
end

---@param proposal reasonix.wire.Proposal A pending one comes again when a part of it has been decided.
function M.on_proposal(proposal)
  local index = index_of(proposal.proposalId)
  if proposal.state == "pending" then
    pending[index] = proposal
    draw(proposal)
  elseif pending[index] then
    inline.clear(table.remove(pending, index).proposalId)
  end
  controls.show(
    "review",
    table.concat(
      vim.tbl_map(function(waiting)
        return waiting.proposalId
      end, pending),
      " "
    )
  )
  focus.arrange(update_diff)
  status.changed()
end

function M.reset()
  if pending[1] then
    ui.warn(("the change to %s was dropped, since the server stopped"):format(pending[1].name))
  end
  while pending[1] do
    inline.clear(table.remove(pending).proposalId)
  end
  focus.arrange(update_diff)
end

-- Added lines are wrapped to their window, and a reread buffer has lost its marks.
api.nvim_create_autocmd({ "WinResized", "BufWinEnter", "BufReadPost" }, {
  group = api.nvim_create_augroup("reasonix.review", {}),
  callback = function()
    if pending[1] then
      vim.schedule(function()
        update_keys()
        for _, proposal in ipairs(pending) do
          if vim.fn.bufwinid(documents.buffer(proposal.uri) or -1) > 0 then
            draw(proposal)
          end
        end
      end)
    end
  end,
})

return M
