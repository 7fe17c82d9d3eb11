--- Answers reasonix/files: loads, saves and reloads files without disturbing the user.
local api = vim.api
local client = require("reasonix.client")
local disk = require("reasonix.disk")
local documents = require("reasonix.documents")
local uris = require("reasonix.uris")
local M = {}

--- The file's buffer, which is loaded if need be.
---@param uri string
---@return integer? buf
---@return string? failure
function M.buffer(uri)
  local open, path = documents.buffer(uri), uris.path(uri)
  if open then
    return open
  end
  local stat = path and vim.uv.fs_stat(path)
  if not path or not stat then
    return nil, "the file does not exist"
  elseif stat.type ~= "file" then
    return nil, "it is not a regular file"
  elseif stat.size > client.MAX_BYTES then
    return nil, "the file is over 8 MiB"
  elseif vim.fn.filereadable(path) == 0 then
    return nil, "the file can't be read"
  end
  local buf, failure = disk.load(path)
  return not failure and buf or nil, failure
end

---@type table<string, fun(uri: string): string?>
local actions = {}

function actions.load(uri)
  local buf, failure = M.buffer(uri)
  failure = failure or client.refusal(assert(buf))
  if not buf or failure then
    return failure
  end
  disk.reload(buf) -- If it can't, the buffer is still what an edit would change.
  if not api.nvim_buf_is_loaded(buf) then
    return "the file does not exist"
  end
  client.attach(buf)
  if not documents.buffer(uri) then -- Neovim has one buffer for a file and all links to it.
    return "it is open under the name " .. api.nvim_buf_get_name(buf)
  end
end

function actions.save(uri)
  local buf = documents.buffer(uri)
  if not buf then
    return "it is not open"
  elseif not vim.bo[buf].modified then
    documents.saved(buf) -- There is nothing to write, but the server waits to hear of a save.
  end
  return disk.save(buf)
end

function actions.reload(uri)
  local buf = documents.buffer(uri)
  local failure = buf and disk.reload(buf)
  if buf and not failure then
    client.attach(buf)
  end
  return failure
end

--- The server gets each didOpen, didChange and didSave before the answer.
---@param params reasonix.wire.FilesParams
---@return reasonix.wire.FilesResult
function M.handle(params)
  local action, failed = assert(actions[params["do"]], "do is load, save or reload"), {}
  for _, uri in ipairs(params.uris) do
    local why = action(uri)
    if why then
      table.insert(failed, { uri = uri, why = why })
    end
  end
  documents.flush()
  return #failed > 0 and { failed = failed } or vim.empty_dict()
end

return M
