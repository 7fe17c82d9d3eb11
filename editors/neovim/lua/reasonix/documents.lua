--- Keeps the server's copy of each attached buffer.
---
--- Neovim's own sync is turned off for this client: it gives every unnamed buffer the URI
--- file://, misses renames until the next write, and holds changes back for 150 ms.
local api = vim.api
local lines = require("reasonix.lines")
local uris = require("reasonix.uris")
local M = {}

--- Past this many unsent changes, the whole text is cheaper.
local MAX_CHANGES = 100

---@class reasonix.Document
---@field client vim.lsp.Client
---@field uri string
---@field eol string
---@field version integer
---@field line_count integer
---@field changes lsp.TextDocumentContentChangeEvent[] not yet sent
---@field whole? boolean the whole text must be sent

---@type table<integer, reasonix.Document>
local open = {}

---@param buf integer
---@return string
function M.uri(buf)
  return api.nvim_buf_get_name(buf) == "" and "untitled:Untitled-" .. buf or vim.uri_from_bufnr(buf)
end

--- The buffer that the server knows by that URI.
---@param uri string
---@return integer? buf
function M.buffer(uri)
  local wanted = uris.key(uri)
  for buf, doc in pairs(open) do
    if uris.key(doc.uri) == wanted then
      return buf
    end
  end
end

---@param buf integer
---@return integer? version as of the buffer's present text
function M.version(buf)
  return open[buf] and open[buf].version
end

---@param buf integer
---@return string
local function eol_of(buf)
  return vim.bo[buf].fileformat == "dos" and "\r\n" or "\n"
end

--- The line end that the server knows the buffer by.
---@param buf integer
---@return string
function M.eol(buf)
  return open[buf] and open[buf].eol or eol_of(buf)
end

--- Sends the changes that are waiting.
function M.flush()
  for buf, doc in pairs(open) do
    if doc.whole or #doc.changes > 0 then
      local changes = doc.whole and { { text = lines.text(buf, doc.eol, 0, -1) } } or doc.changes
      if doc.whole then
        doc.line_count = api.nvim_buf_line_count(buf)
      end
      doc.changes, doc.whole = {}, false
      doc.client:notify("textDocument/didChange", {
        textDocument = { uri = doc.uri, version = doc.version },
        contentChanges = changes,
      })
    end
  end
end

---@param buf integer
function M.close(buf)
  local doc = open[buf]
  open[buf] = nil
  if doc then
    doc.client:notify("textDocument/didClose", { textDocument = { uri = doc.uri } })
  end
end

---@param buf integer
---@param doc reasonix.Document
local function watch(buf, doc)
  ---@param change? lsp.TextDocumentContentChangeEvent nil for the whole text
  local function changed(change)
    if not doc.whole and #doc.changes == 0 then
      vim.schedule(M.flush)
    end
    doc.version = doc.version + 1
    doc.whole = doc.whole or not change or #doc.changes >= MAX_CHANGES
    if not doc.whole then
      table.insert(doc.changes, change)
    end
  end
  api.nvim_buf_attach(buf, false, {
    on_lines = function(_, _, _, first, last, new_last)
      if open[buf] ~= doc then
        return true
      end
      doc.line_count = doc.line_count + new_last - last
      local range = { start = { line = first, character = 0 }, ["end"] = { line = last, character = 0 } }
      -- The counts differ when the buffer is emptied, as it keeps one line.
      local exact = doc.line_count == api.nvim_buf_line_count(buf)
      changed(exact and { range = range, text = lines.text(buf, doc.eol, first, new_last) } or nil)
    end,
    on_reload = function()
      doc.eol = eol_of(buf)
      changed()
    end,
    on_detach = function()
      if open[buf] == doc then
        M.close(buf)
      end
    end,
  })
end

--- Opens the buffer on the server, or reopens it if its name has changed.
---@param client vim.lsp.Client
---@param buf integer
function M.open(client, buf)
  local uri = M.uri(buf)
  if open[buf] and open[buf].uri == uri and open[buf].client == client then
    return
  end
  M.close(buf)
  local eol = M.eol(buf)
  open[buf] =
    { client = client, uri = uri, eol = eol, version = 1, line_count = api.nvim_buf_line_count(buf), changes = {} }
  watch(buf, open[buf])
  local language = vim.bo[buf].filetype == "" and "text" or vim.bo[buf].filetype
  client:notify("textDocument/didOpen", {
    textDocument = { uri = uri, languageId = language, version = 1, text = lines.text(buf, eol, 0, -1) },
  })
end

---@param buf integer
function M.saved(buf)
  local doc = open[buf]
  if doc and not vim.bo[buf].modified then -- else a copy was written
    M.open(doc.client, buf)
    M.flush()
    doc.client:notify("textDocument/didSave", { textDocument = { uri = M.uri(buf) } })
  end
end

--- Forgets every document, when the server has gone.
function M.reset()
  open = {}
end

--- The range of whole lines, counted from 1.
---@param first integer
---@param last integer
---@return lsp.Range
function M.range(first, last)
  return { start = { line = first - 1, character = 0 }, ["end"] = { line = last, character = 0 } }
end

return M
