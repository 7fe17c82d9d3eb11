--- Accepting and rejecting: a hunk, a file, a change set, or the rest of a turn.
local api = vim.api
local client = require("reasonix.client")
local controls = require("reasonix.controls")
local correction = require("reasonix.correction")
local diffview = require("reasonix.diffview")
local documents = require("reasonix.documents")
local drafts = require("reasonix.drafts")
local hunks = require("reasonix.hunks")
local inline = require("reasonix.inline")
local navigate = require("reasonix.navigate")
local pending = require("reasonix.pending")
local ui = require("reasonix.ui")
local M = {}

---@alias reasonix.Scope 'hunk'|'file'|'all'|'rest'

--- The proposal and the hunk of this buffer that are nearest to the cursor.
---@return reasonix.wire.Proposal?
---@return reasonix.DrawnHunk?
local function at_cursor()
  local best, best_hunk, least = nil, nil, math.huge
  for _, proposal in ipairs(pending.in_buffer(api.nvim_get_current_buf())) do
    local hunk, distance = hunks.nearest((inline.hunks(proposal.proposalId)), vim.fn.line("."), function(drawn)
      return drawn.first, drawn.last
    end)
    if not best or distance < least then
      best, best_hunk, least = proposal, hunk, distance
    end
  end
  return best, best_hunk
end

--- What the user is looking at: this buffer's proposal, else the diff window's, else the oldest.
---@return reasonix.wire.Proposal?
---@return string? hunk_id
function M.current()
  local here, drawn = at_cursor()
  local in_diff, hunk_id = diffview.proposal()
  if here then
    return here, drawn and drawn.id or here == in_diff and hunk_id or nil
  end
  return in_diff or pending.all()[1], hunk_id
end

--- Tells of accepted text that is out of sight and not saved.
---@param proposals reasonix.wire.Proposal[]
local function report_unsaved(proposals)
  local notes = {}
  for _, proposal in ipairs(proposals) do
    local buf = documents.buffer(proposal.uri)
    if buf and vim.bo[buf].modified and vim.fn.bufwinid(buf) < 0 then
      table.insert(notes, ("%s is changed in buffer %d"):format(proposal.name, buf))
    end
  end
  if notes[1] then
    ui.notify(table.concat(notes, ", ") .. ", and not saved")
  end
end

---@param verdict 'accept'|'reject'
---@param scope reasonix.Scope
---@param proposal? reasonix.wire.Proposal by default the current one
function M.decide(verdict, scope, proposal)
  local hunk_id
  if not proposal then
    proposal, hunk_id = M.current()
  end
  if not proposal then
    return ui.notify("no edit is waiting")
  elseif scope == "hunk" and not hunk_id then
    return ui.notify(("there is no hunk here; decide on all of %s instead"):format(proposal.name))
  end
  local whole_set = scope == "all" or scope == "rest"
  local proposals = whole_set and pending.with("setId", proposal.setId) or { proposal }
  local corrected = (verdict == "accept" or scope == "hunk") and vim.iter(proposals):find(correction.unsent)
  if corrected then
    correction.open(corrected)
    return ui.warn("you are correcting this file; :write accepts that, and :edit! drops it")
  end
  local argument = whole_set and { setId = proposal.setId, rest = scope == "rest" or nil }
    or { proposalId = proposal.proposalId, hunkIds = scope == "hunk" and { hunk_id } or nil }
  client.execute(verdict, argument, function()
    report_unsaved(verdict == "accept" and proposals or {})
  end)
end

--- Rejects a change set, and tells the model why.
---@param reason? string by default the user is asked
---@param proposal? reasonix.wire.Proposal of that set; by default the current one
function M.reject_because(reason, proposal)
  proposal = proposal or M.current()
  if not proposal then
    return ui.notify("no edit is waiting")
  end
  ---@param text? string
  local function reject(text)
    if text then
      drafts.reason = text
      client.execute("reject", { setId = proposal.setId, reason = text }, function()
        drafts.reason = nil
      end)
    end
  end
  if reason then
    return reject(reason)
  end
  vim.ui.input({ prompt = "What should the model do instead? ", default = drafts.reason }, reject)
end

--- Shows what a key is about, if the user can't see it.
---@param scope string
---@return boolean was_hidden
local function reveal(scope)
  local proposal, hunk_id = M.current()
  local _, drawn = at_cursor()
  if not proposal then
    return false
  elseif scope == "hunk" and drawn and not inline.on_screen(0, drawn) then
    navigate.to(proposal, hunk_id)
    return true
  end
  local whole_set = scope == "all" or scope == "rest"
  local hidden = vim.iter(whole_set and pending.with("setId", proposal.setId) or { proposal }):find(function(other)
    return not inline.partly_in_view(other.proposalId)
  end)
  local in_diff = diffview.proposal()
  if not hidden or in_diff == hidden or in_diff and whole_set then -- The diff has all of a set.
    return false
  end
  diffview.show(hidden)
  return true
end

--- What the keys of a diff, of a buffer with a change, and of the <Plug> maps do.
---@param name string such as "next", "accept" or "reject-hunk"
function M.key(name)
  if name == "next" or name == "previous" then
    return navigate.jump(name == "next" and 1 or -1)
  elseif name == "correct" then
    return correction.open(M.current())
  end
  local verdict, scope = unpack(vim.split(name, "-", { plain = true }))
  controls.press(nil, function()
    if scope == "because" then
      M.reject_because()
    elseif not reveal(scope or "file") then -- A key decides only on what the user can see.
      M.decide(verdict, scope or "file")
    end
  end)
end

return M
