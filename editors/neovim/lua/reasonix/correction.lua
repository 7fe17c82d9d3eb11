--- A proposal's text in a buffer of its own, for the user to correct. Writing that buffer accepts it.
local api = vim.api
local client = require("reasonix.client")
local focus = require("reasonix.focus")
local hunks = require("reasonix.hunks")
local ui = require("reasonix.ui")
local M = {}

local namespace = api.nvim_create_namespace("reasonix.correction")
local buffers = {} ---@type table<string, integer> by waiting proposal
local sending = {} ---@type table<integer, true> by buffer

---@param proposal reasonix.wire.Proposal
---@return integer? buf
local function buffer_of(proposal)
  local buf = buffers[proposal.proposalId]
  return buf and api.nvim_buf_is_loaded(buf) and buf or nil
end

--- Whether the user has corrected a proposal, and not yet accepted that.
---@param proposal reasonix.wire.Proposal
---@return boolean
function M.unsent(proposal)
  local buf = buffer_of(proposal)
  return buf ~= nil and vim.bo[buf].modified
end

--- Removes the buffer, unless it holds typing that has gone nowhere.
---@param buf integer
local function discard(buf)
  focus.arrange(function()
    if api.nvim_buf_is_valid(buf) and not vim.bo[buf].modified then
      api.nvim_buf_delete(buf, { force = true })
    end
  end)
end

---@param buf integer
---@param proposal reasonix.wire.Proposal
local function fill(buf, proposal)
  local levels = vim.bo[buf].undolevels
  vim.bo[buf].undolevels = -1 -- An undo must not empty the file.
  api.nvim_buf_set_lines(buf, 0, -1, false, hunks.lines(proposal.proposed))
  vim.bo[buf].undolevels, vim.bo[buf].modified = levels, false
  api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  for _, hunk in ipairs(proposal.hunks or {}) do
    for row = hunk.proposed.start, math.min(hunk.proposed["end"], api.nvim_buf_line_count(buf)) - 1 do
      api.nvim_buf_set_extmark(buf, namespace, row, 0, { line_hl_group = "ReasonixAdded" })
    end
  end
  vim.bo[buf].filetype = vim.filetype.match({ filename = proposal.name }) or proposal.languageId:match("^[%w_]*")
end

---@param buf integer
---@param proposal reasonix.wire.Proposal
local function accept(buf, proposal)
  if buffer_of(proposal) ~= buf then
    return ui.warn("that change no longer waits; copy what you need, and then :bdelete! this buffer")
  end
  local proposed, lines = proposal.proposed or "", api.nvim_buf_get_lines(buf, 0, -1, false)
  local eol = proposed:match("\r?\n") or "\n"
  local text = table.concat(lines, eol)
  if text ~= "" and (proposed == "" or vim.endswith(proposed, "\n")) then
    text = text .. eol
  end
  sending[buf], vim.bo[buf].modified = true, false -- so that :wq closes the window
  client.execute("accept", { proposalId = proposal.proposalId, text = text }, function()
    sending[buf] = nil
    discard(buf)
  end, function(message)
    sending[buf] = nil
    if api.nvim_buf_is_loaded(buf) then
      vim.bo[buf].modified = true
    end
    ui.warn(("%s; your text is still in buffer %d"):format(message, buf))
  end)
end

---@param proposal reasonix.wire.Proposal
---@return integer buf
local function new_buffer(proposal)
  local buf = api.nvim_create_buf(false, true)
  vim.bo[buf].buftype, vim.bo[buf].modeline = "acwrite", false
  api.nvim_buf_set_name(buf, ("reasonix://proposed/%d/%s"):format(buf, ui.one_line(proposal.name)))
  fill(buf, proposal)
  api.nvim_create_autocmd({ "BufWriteCmd", "BufReadCmd" }, {
    buffer = buf,
    callback = function(event)
      if event.event == "BufReadCmd" then
        fill(buf, proposal)
      elseif event.match == api.nvim_buf_get_name(buf) then
        accept(buf, proposal)
      else
        vim.fn.writefile(api.nvim_buf_get_lines(buf, 0, -1, false), event.match)
      end
    end,
  })
  buffers[proposal.proposalId] = buf
  return buf
end

--- Goes to a proposal's text.
---@param proposal? reasonix.wire.Proposal
---@param hunk_id? string where the cursor starts
function M.open(proposal, hunk_id)
  if not proposal then
    return ui.notify("no edit is waiting")
  elseif proposal.change == "deleted" or (proposal.proposed or "") .. (proposal.original or "") == "" then
    return ui.notify("that change has no text to correct")
  end
  local buf = buffer_of(proposal) or new_buffer(proposal)
  if vim.fn.bufwinid(buf) > 0 then
    return api.nvim_set_current_win(vim.fn.bufwinid(buf))
  end
  local win = api.nvim_open_win(buf, true, { split = "above", win = ui.code_window() or -1 })
  api.nvim_win_set_height(win, math.ceil(vim.o.lines * 0.6))
  vim.wo[win][0].winbar = " :w accept · :q leave · %<Correct " .. ui.literal(proposal.name)
  local hunk = vim.iter(proposal.hunks or {}):find(function(other)
    return other.hunkId == hunk_id or not hunk_id
  end)
  api.nvim_win_set_cursor(win, { math.min(hunk and hunk.proposed.start + 1 or 1, api.nvim_buf_line_count(buf)), 0 })
end

--- Drops the buffer of a proposal that has changed or ended, unless the user has typed in it.
---@param proposal reasonix.wire.Proposal
function M.on_proposal(proposal)
  local buf = buffer_of(proposal)
  if proposal.state ~= "pending" then
    buffers[proposal.proposalId] = nil -- The next server may give that id to another.
  end
  if not buf or sending[buf] and proposal.state ~= "withdrawn" then
    return
  elseif not vim.bo[buf].modified and not sending[buf] then
    discard(buf)
  elseif proposal.state ~= "pending" then
    vim.bo[buf].buflisted, vim.bo[buf].modified = true, true
    ui.warn(("the change to %s no longer waits; your text is still in buffer %d"):format(proposal.name, buf))
  end
end

return M
