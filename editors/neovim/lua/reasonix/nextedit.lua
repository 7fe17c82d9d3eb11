--- Asks for the next edit after each change, and lets one key go to it and take it.
local api = vim.api
local client = require("reasonix.client")
local documents = require("reasonix.documents")
local edits = require("reasonix.edits")
local marks = require("reasonix.nextmarks")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

local INVOKED, AUTOMATIC = 1, 2
local PAUSE_MS = 150 -- in typing, before asking. The server waits longer before it calls a model.

---@class reasonix.NextEdit
---@field buf integer
---@field version integer
---@field edit lsp.TextEdit
---@field from integer the cursor's row when it came
---@field expected boolean any other could take a key that was meant to indent, so that only moves the cursor

local offer ---@type reasonix.NextEdit?
local cancel ---@type fun()?
local accepted = {} ---@type { buf: integer?, version: integer? } what the latest accepted edit led to
local timer = assert(vim.uv.new_timer())

function M.dismiss()
  timer:stop()
  if cancel then
    cancel()
  end
  if offer then
    marks.clear(offer.buf)
  end
  offer, cancel = nil, nil
end
M.reset = M.dismiss

---@return integer
local function cursor_row()
  return api.nvim_win_get_cursor(0)[1] - 1
end

---@param range lsp.Range
---@return boolean
local function at_cursor(range)
  local first = marks.place(0, range.start)
  local last = range["end"].line
  if range["end"].character == 0 and last > range.start.line then
    last = last - 1
  end
  return first <= cursor_row() and cursor_row() <= last
end

--- Whether the key accepts the offer, rather than going to it.
---@param offered reasonix.NextEdit
---@return boolean
local function ready(offered)
  local line = marks.place(0, offered.edit.range.start) + 1
  local in_view = line >= vim.fn.line("w0") and line <= vim.fn.line("w$")
  return vim.fn.foldclosed(line) < 0 and (at_cursor(offered.edit.range) or offered.expected and in_view)
end

--- The offer, if it is for the current buffer as that is now.
---@return reasonix.NextEdit?
local function current()
  local fits = offer and offer.buf == api.nvim_get_current_buf() and offer.version == documents.version(offer.buf)
  return fits and offer or nil
end

--- Draws the offer for where the cursor is now, or drops it if the user has moved on.
local function draw()
  local offered = current()
  if offered and (cursor_row() == offered.from or at_cursor(offered.edit.range)) then
    local hint = ("next edit at line %d"):format(offered.edit.range.start.line + 1)
    marks.draw(offered.buf, offered.edit, not ready(offered) and hint or nil)
  elseif offer then
    marks.clear(offer.buf)
    offer = nil
  end
end

---@param lsp vim.lsp.Client
---@param kind integer
---@param expected boolean
local function request(lsp, kind, expected)
  M.dismiss()
  local buf, wanted = api.nvim_get_current_buf(), true
  local version, from = documents.version(buf), cursor_row()
  if not version then
    return
  end
  local before = api.nvim_get_current_line():sub(1, api.nvim_win_get_cursor(0)[2])
  local params = {
    textDocument = { uri = documents.uri(buf), version = version },
    position = { line = from, character = vim.str_utfindex(before, "utf-16") },
    context = { triggerKind = kind },
  }
  ---@diagnostic disable-next-line: param-type-mismatch
  local _, id = lsp:request("textDocument/copilotInlineEdit", params, function(_, result)
    local found = wanted and result and result.edits[1]
    if found then
      local edit = { range = found.range, newText = found.text }
      offer = { buf = buf, version = version, edit = edit, from = from, expected = expected }
      draw()
    end
  end)
  cancel = function()
    wanted = false
    if id and lsp.requests[id] then
      lsp:cancel_request(id)
    end
  end
end

---@param expected boolean
local function request_unasked(expected)
  local lsp, settings = client.get(), status.current and status.current.nextEdit
  if lsp and settings and (settings["repeat"] or settings.trigger == "auto") then
    request(lsp, AUTOMATIC, expected)
  end
end

--- Asks for the next edit, of a model if no repeated change fits.
function M.suggest()
  local buf = api.nvim_get_current_buf()
  local refusal = client.refusal(buf)
  if refusal then
    return ui.warn(refusal)
  end
  client.with_buffer(buf, function(lsp)
    request(lsp, INVOKED, true)
  end)
end

--- Whether an offer shows, and nothing else has a better claim to Tab.
---@return boolean
function M.visible()
  local busy = vim.fn.pumvisible() == 1 or vim.snippet.active() or require("reasonix.ghost").visible()
  return current() ~= nil and not busy
end

--- Goes to the offer, or accepts it once that is in sight.
function M.take()
  local offered = current()
  if not offered then
    return
  end
  local buf, accept = offered.buf, ready(offered)
  local row, column = marks.place(buf, offered.edit.range.start)
  if not accept then
    vim.cmd("normal! m'")
  end
  api.nvim_win_set_cursor(0, { row + 1, column })
  if not accept then
    vim.cmd("silent! foldopen!")
    offered.expected = true
    return draw()
  end
  M.dismiss()
  local failure = not vim.bo[buf].modifiable and "'modifiable' is off"
    or edits.apply(buf, { offered.edit }, documents.eol(buf))
  if failure then
    return ui.warn(failure)
  end
  if api.nvim_get_mode().mode:find("^i") then -- Typing goes on after the new text.
    local new = vim.split(offered.edit.newText, "\r?\n")
    local last = math.min(row + #new, api.nvim_buf_line_count(buf))
    api.nvim_win_set_cursor(0, { last, (#new == 1 and column or 0) + #new[#new] })
  end
  accepted = { buf = buf, version = documents.version(buf) }
  client.execute("nextEditAccepted", { uri = documents.uri(buf) })
  request_unasked(true)
end

--- Withdraws the offer for good.
function M.reject()
  local offered, lsp = current(), client.get()
  if offered and lsp then
    ---@diagnostic disable-next-line: param-type-mismatch
    lsp:notify("reasonix/nextEditRejected", { uri = documents.uri(offered.buf) })
  end
  M.dismiss()
end

--- Whether the latest change was an undo, or the user is indenting a line.
---@return boolean
local function wants_no_offer()
  local before = api.nvim_get_current_line():sub(1, api.nvim_win_get_cursor(0)[2])
  local indenting = api.nvim_get_mode().mode:find("^i") and not before:find("%S")
  local undo = vim.fn.undotree()
  return indenting or undo.seq_cur < undo.seq_last
end

local group = api.nvim_create_augroup("reasonix.nextedit", {})
api.nvim_create_autocmd({ "TextChanged", "TextChangedI", "TextChangedP" }, {
  group = group,
  callback = function(event)
    local version = documents.version(event.buf)
    if not version or current() or accepted.buf == event.buf and accepted.version == version then
      return
    end
    M.dismiss()
    timer:start(
      PAUSE_MS,
      0,
      vim.schedule_wrap(function()
        if not wants_no_offer() then
          request_unasked(false)
        end
      end)
    )
  end,
})
api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI", "WinScrolled" }, { group = group, callback = draw })
api.nvim_create_autocmd("BufLeave", { group = group, callback = M.dismiss })

return M
