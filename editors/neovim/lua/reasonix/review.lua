--- Edits: asking for one, and the diff window in which a proposal is accepted or rejected.
local api = vim.api
local client = require("reasonix.client")
local documents = require("reasonix.documents")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

local namespace = api.nvim_create_namespace("reasonix.edit")
local pending = {} ---@type reasonix.Proposal[]
local editing = {} ---@type table<string, true> by turn
local asked_at ---@type table? where the user was when they asked for an edit

---@return table
local function whereabouts()
  return { api.nvim_get_current_win(), api.nvim_win_get_cursor(0), vim.b.changedtick }
end

local function clear_marks()
  for _, buf in ipairs(next(editing) and {} or api.nvim_list_bufs()) do
    api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  end
end

---@param buf integer
---@param first integer
---@param last integer
---@param instruction string
function M.edit(buf, first, last, instruction)
  client.with_buffer(buf, function()
    asked_at = whereabouts()
    api.nvim_buf_set_extmark(buf, namespace, first - 1, 0, { virt_text = { { "Reasonix is editing…", "Comment" } } })
    local argument = { instruction = instruction, uri = documents.uri(buf), range = documents.range(first, last) }
    client.execute("edit", argument, nil, function(message)
      clear_marks()
      ui.warn(message)
    end)
  end)
end

---@param event reasonix.Event of an edit
function M.on_turn(event)
  if event.kind == "start" then
    editing[event.turnId] = true
  elseif event.kind == "done" or event.kind == "stopped" or event.kind == "error" then
    editing[event.turnId] = nil
    clear_marks()
  end
end

--- The proposal that the diff window shows.
---@return reasonix.Proposal?
function M.latest()
  return pending[#pending]
end

---@param verdict 'accept'|'reject'
---@param proposal? reasonix.Proposal by default the latest
function M.decide(verdict, proposal)
  proposal = proposal or M.latest()
  if not proposal then
    return ui.notify("no edit is waiting")
  end
  client.execute(verdict, { proposalId = proposal.proposalId }, function()
    local buf = documents.buffer(proposal.uri)
    if verdict == "accept" and buf and vim.fn.bufwinid(buf) < 0 then
      ui.notify(("%s is changed in buffer %d, and not saved"):format(proposal.name, buf))
    end
  end)
end

---@type table<string, [string, function]>
local keys = {}
for key, verdict in pairs({ ga = "accept", gr = "reject" }) do
  keys[key] = {
    verdict,
    function()
      M.decide(verdict)
    end,
  }
end

---@param enter boolean
function M.show(enter)
  local proposal = M.latest()
  if not proposal then
    return ui.notify("no edit is waiting")
  end
  local buf, lines = ui.buffer("review", "diff", keys), ui.lines(((proposal.diff or ""):gsub("\n$", "")))
  ui.fill(buf, lines)
  local height = math.min(#lines + 2, math.floor(vim.o.lines / 2))
  local win = ui.window("review") or ui.split(buf, { split = "below", win = ui.code_window() or -1, height = height })
  local more = #pending > 1 and (" (%d more)"):format(#pending - 1) or ""
  vim.wo[win][0].winbar = " ga accept · gr reject · %<" .. ui.literal(proposal.title) .. more
  if enter then
    api.nvim_set_current_win(win)
  end
end

---@param proposal reasonix.Proposal
function M.on_proposal(proposal)
  pending = vim.tbl_filter(function(other)
    return other.proposalId ~= proposal.proposalId
  end, pending)
  if proposal.state == "pending" then
    table.insert(pending, proposal)
    -- The cursor is taken only from a user who has been waiting for this.
    local waited = editing[proposal.turnId] and vim.deep_equal(asked_at, whereabouts())
    M.show(waited == true and api.nvim_get_mode().mode == "n")
  elseif #pending == 0 then
    ui.close("review")
  elseif ui.window("review") then
    M.show(false)
  end
  status.changed()
end

function M.reset()
  pending, editing = {}, {}
  clear_marks()
  ui.close("review")
end

return M
