--- Answers workspace/applyEdit. Unlike Neovim's handler, it says so when it doesn't apply an edit.
local api = vim.api
local client = require("reasonix.client")
local disk = require("reasonix.disk")
local documents = require("reasonix.documents")
local edits = require("reasonix.edits")
local operations = require("reasonix.operations")
local M = {}

--- The buffer, if it has the text that the server computed the edit from.
---@param document lsp.OptionalVersionedTextDocumentIdentifier
---@return integer? buf
---@return string? failure
local function target(document)
  local versioned = type(document.version) == "number"
  local buf, failure = documents.buffer(document.uri), nil
  if not buf and not versioned then
    buf, failure = require("reasonix.files").buffer(document.uri)
  end
  if buf then
    disk.reload(buf) -- An edit to old text would undo what changed the file.
  end
  if not buf or versioned and documents.version(buf) ~= document.version then
    return nil, failure or "the buffer has changed"
  elseif not versioned and vim.bo[buf].modified then
    return nil, "the buffer has unsaved changes that the server has not seen"
  end
  failure = client.refusal(buf) or not vim.bo[buf].modifiable and "'modifiable' is off" or nil
  return not failure and buf or nil, failure
end

---@param change lsp.TextDocumentEdit
---@return string? failure
local function change_document(change)
  local buf, failure = target(change.textDocument)
  if not buf then
    return failure
  end
  if type(change.textDocument.version) ~= "number" and vim.fn.getfsize(api.nvim_buf_get_name(buf)) == 0 then
    -- The server took the file to be empty, but its buffer has a line, which would be left over.
    edits.fill(buf, change.edits[1] and change.edits[1].newText or "")
  else
    failure = edits.apply(buf, change.edits, documents.eol(buf))
  end
  vim.bo[buf].buflisted = true
  client.attach(buf)
  documents.flush()
  return failure
end

---@param params lsp.ApplyWorkspaceEditParams
---@return lsp.ApplyWorkspaceEditResult
function M.edit(params)
  for index, change in ipairs(params.edit.documentChanges) do
    local failure = (change.kind and operations[change.kind] or change_document)(change --[[@as any]])
    if failure then
      return { applied = false, failureReason = failure, failedChange = index - 1 }
    end
  end
  return { applied = true }
end

return M
