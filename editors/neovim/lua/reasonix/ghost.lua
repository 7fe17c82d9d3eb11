--- Ghost text. vim.lsp.inline_completion can't ask on a key press, which is the server's default
--- trigger, and Neovim 0.11 lacks it. Where the user has enabled it, it makes the automatic requests.
local api = vim.api
local client = require("reasonix.client")
local documents = require("reasonix.documents")
local status = require("reasonix.status")
local M = {}

local namespace = api.nvim_create_namespace("reasonix.ghost")
local INVOKED, AUTOMATIC = 1, 2

---@alias reasonix.Place { buf: integer, row: integer, before: string, after: string }

local shown ---@type { at: reasonix.Place, text: string }?
local cancel ---@type fun()?
local typed_once = false

api.nvim_set_hl(0, "ReasonixGhost", { link = "Comment", default = true })

---@return reasonix.Place
local function here()
  local row, column = unpack(api.nvim_win_get_cursor(0))
  local line = api.nvim_get_current_line()
  return { buf = api.nvim_get_current_buf(), row = row - 1, before = line:sub(1, column), after = line:sub(column + 1) }
end

---@return boolean
local function native()
  return vim.lsp.inline_completion ~= nil and vim.lsp.inline_completion.is_enabled({ bufnr = 0 })
end

function M.dismiss()
  if cancel then
    cancel()
  end
  if shown and api.nvim_buf_is_valid(shown.at.buf) then
    api.nvim_buf_clear_namespace(shown.at.buf, namespace, 0, -1)
  end
  shown, cancel = nil, nil
end
M.reset = M.dismiss

---@param text string
local function show(text)
  M.dismiss()
  if text == "" then
    return
  end
  shown = { at = here(), text = text }
  local lines = vim.tbl_map(function(line)
    return { { (line:gsub("\t", (" "):rep(vim.bo.tabstop))), "ReasonixGhost" } }
  end, vim.split(text, "\n"))
  api.nvim_buf_set_extmark(0, namespace, shown.at.row, #shown.at.before, {
    virt_text = table.remove(lines, 1),
    virt_text_pos = "inline",
    virt_lines = lines,
    hl_mode = "combine",
  })
end

--- What is left of the suggestion, if the user has only typed along it.
---@return string?
local function remainder()
  if not shown then
    return nil
  end
  local now, at = here(), shown.at
  local whole = at.before .. shown.text
  local same = now.buf == at.buf and now.row == at.row and now.after == at.after
  if same and #now.before >= #at.before and #now.before < #whole and vim.startswith(whole, now.before) then
    return whole:sub(#now.before + 1)
  end
end

---@param lsp vim.lsp.Client
---@param kind integer
local function request(lsp, kind)
  M.dismiss()
  local at = here()
  local params = {
    textDocument = { uri = documents.uri(at.buf) },
    position = {
      line = at.row,
      character = vim.str_utfindex(at.before, "utf-16"),
    },
    context = { triggerKind = kind },
  }
  local wanted = true
  local _, id = lsp:request("textDocument/inlineCompletion", params, function(err, result)
    if not wanted then
      return
    end
    cancel = nil
    local item = result and result.items[1]
    if item and vim.deep_equal(at, here()) and api.nvim_get_mode().mode:find("^i") then
      show((item.insertText:gsub("\r\n", "\n")))
    elseif kind == INVOKED and not item then
      require("reasonix.ui").notify(err and err.message or "no suggestion here")
    end
  end)
  cancel = function()
    wanted = false
    if id and lsp.requests[id] then
      lsp:cancel_request(id)
    end
  end
end

--- Asks for a suggestion at the cursor.
function M.suggest()
  local buf = api.nvim_get_current_buf()
  local refusal = client.refusal(buf)
  if refusal then
    return require("reasonix.ui").warn(refusal)
  end
  client.with_buffer(buf, function(lsp)
    request(lsp, INVOKED)
  end)
end

--- Whether ghost text shows, ours or Neovim's own. Only its extmarks tell of that.
---@return boolean
function M.visible()
  local builtin = api.nvim_get_namespaces()["nvim.lsp.inline_completion"]
  return remainder() ~= nil or builtin ~= nil and api.nvim_buf_get_extmarks(0, builtin, 0, -1, { limit = 1 })[1] ~= nil
end

---@param text string
---@param unit 'all'|'word'|'line'
---@return string
local function head(text, unit)
  if unit == "word" then
    return text:match("^%s*[%w_\128-\255]+") or text:match("^%s*[^%w_%s\128-\255]+") or text
  end
  return unit == "line" and text:match("^\n*[^\n]+") or text
end

--- Inserts the suggestion, or its next word or line.
---@param unit 'all'|'word'|'line'
function M.take(unit)
  local text = remainder()
  if text then
    local at, part = here(), head(text, unit)
    local lines = vim.split(part, "\n")
    api.nvim_buf_set_text(0, at.row, #at.before, at.row, #at.before, lines)
    api.nvim_win_set_cursor(0, { at.row + #lines, (#lines == 1 and #at.before or 0) + #lines[#lines] })
    show(text:sub(#part + 1))
  elseif native() then
    vim.lsp.inline_completion.get({
      on_accept = function(item)
        if type(item.insert_text) == "string" and item.range and item.range:is_empty() then
          item.insert_text = head(item.insert_text --[[@as string]], unit)
        end
        return item
      end,
    })
  end
end

local group = api.nvim_create_augroup("reasonix.ghost", {})
api.nvim_create_autocmd({ "TextChangedI", "TextChangedP", "CursorMovedI" }, {
  group = group,
  callback = function(event)
    local text, lsp = remainder(), client.get()
    if text then
      return show(text)
    elseif shown then
      M.dismiss()
    end
    if event.event ~= "TextChangedI" or not lsp or not documents.version(event.buf) or native() then
      return
    end
    -- The first request lets the server offer automatic completion.
    if not typed_once or status.current and status.current.completion.trigger == "auto" then
      typed_once = true
      request(lsp, AUTOMATIC)
    end
  end,
})
api.nvim_create_autocmd("ModeChanged", { group = group, pattern = { "i:n*", "ic:n*", "ix:n*" }, callback = M.dismiss })

return M
