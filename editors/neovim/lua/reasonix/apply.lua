--- Applies the server's edits. Unlike Neovim's handler, it says so when it doesn't.
local api = vim.api
local documents = require("reasonix.documents")
local M = {}

--- Ends the buffer's undo step: setting 'undolevels' does that in any mode.
---@param buf integer
local function break_undo(buf)
  api.nvim_buf_call(buf, function()
    vim.cmd("let &l:undolevels = &l:undolevels")
  end)
end

---@param change lsp.TextDocumentEdit
---@param client vim.lsp.Client
---@return string? failure
local function change_document(change, client)
  local uri, version = change.textDocument.uri, change.textDocument.version
  local buf = documents.buffer(uri)
  if type(version) == "number" then
    if not buf or documents.version(buf) ~= version then
      return "the buffer has changed"
    end
  else
    buf = buf or vim.uri_to_bufnr(uri)
    vim.fn.bufload(buf)
    if vim.bo[buf].modified then
      return "the buffer has unsaved changes that the server has not seen"
    end
  end
  local refusal = require("reasonix.client").refusal(buf)
  if refusal or not vim.bo[buf].modifiable then
    return refusal or "'modifiable' is off"
  end
  break_undo(buf)
  if type(version) ~= "number" and vim.fn.getfsize(api.nvim_buf_get_name(buf)) <= 0 and change.edits[1] then
    -- The server took the file to be empty, but its buffer has a line, which would be left over.
    local text = change.edits[1].newText:gsub("\r?\n$", "")
    api.nvim_buf_set_lines(buf, 0, -1, false, vim.split(text, "\r?\n"))
  else
    -- The server's copy of an open buffer always ends in a newline, which Neovim must count on too.
    local endofline = vim.bo[buf].endofline
    vim.bo[buf].endofline = endofline or type(version) == "number"
    vim.lsp.util.apply_text_edits(change.edits, buf, client.offset_encoding)
    vim.bo[buf].endofline = endofline
  end
  break_undo(buf)
  vim.bo[buf].buflisted = true
  require("reasonix.client").with_buffer(buf, documents.flush)
end

---@param params lsp.ApplyWorkspaceEditParams
---@return lsp.ApplyWorkspaceEditResult
function M.edit(params)
  local client = assert(require("reasonix.client").get())
  for _, change in ipairs(params.edit.documentChanges) do
    if change.kind then
      vim.lsp.util.apply_workspace_edit({ documentChanges = { change } }, client.offset_encoding)
    else
      local failure = change_document(change --[[@as lsp.TextDocumentEdit]], client)
      if failure then
        return { applied = false, failureReason = failure }
      end
    end
  end
  return { applied = true }
end

return M
