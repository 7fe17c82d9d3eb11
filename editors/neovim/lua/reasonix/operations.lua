--- Creates, moves and deletes files. Neovim's own functions may empty a file, drop or save unsaved
--- text, or close a window, and then report success. Each of these returns why it refused.
local api = vim.api
local client = require("reasonix.client")
local disk = require("reasonix.disk")
local documents = require("reasonix.documents")
local uris = require("reasonix.uris")
local M = {}

--- Removes a buffer, and leaves an empty one in each of its windows.
---@param buf integer
local function discard(buf)
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    vim.wo[win].winfixbuf = false
    api.nvim_win_set_buf(win, api.nvim_create_buf(true, false))
  end
  if api.nvim_buf_is_valid(buf) then
    api.nvim_buf_delete(buf, { force = true })
  end
end

--- Makes the folder of a file that is about to exist.
---@param uri string
---@return string? failure
local function make_room(uri)
  local path, buf = vim.uri_to_fname(uri), uris.buffer(uri)
  if vim.uv.fs_lstat(path) then
    return path .. " already exists"
  elseif buf and vim.bo[buf].modified then
    return path .. " has unsaved text"
  elseif not pcall(vim.fn.mkdir, vim.fs.dirname(path), "p") then
    return "the folder of " .. path .. " can't be made"
  end
end

---@param change lsp.CreateFile
---@return string? failure
function M.create(change)
  local path = vim.uri_to_fname(change.uri)
  if vim.tbl_get(change, "options", "ignoreIfExists") == true and vim.uv.fs_lstat(path) then
    return nil
  end
  local failure = make_room(change.uri)
  if failure then
    return failure
  end
  local file, err = vim.uv.fs_open(path, "wx", tonumber("666", 8))
  if not file then
    return err
  end
  vim.uv.fs_close(file)
end

---@param change lsp.RenameFile
---@return string? failure
function M.rename(change)
  local buf, path = uris.buffer(change.oldUri), vim.uri_to_fname(change.newUri)
  local failure = make_room(change.newUri)
  if failure then
    return failure
  end
  local in_the_way = uris.buffer(change.newUri)
  local moved, err = vim.uv.fs_rename(vim.uri_to_fname(change.oldUri), path)
  if not moved then
    return err
  end
  if in_the_way then
    discard(in_the_way)
  end
  if buf and api.nvim_buf_is_loaded(buf) then
    failure = disk.follow(buf, path)
    client.attach(buf)
    documents.flush()
  elseif buf then
    discard(buf)
  end
  return failure
end

---@param change lsp.DeleteFile
---@return string? failure
function M.delete(change)
  local buf, path = uris.buffer(change.uri), vim.uri_to_fname(change.uri)
  if buf and vim.bo[buf].modified then
    return path .. " has unsaved text"
  end
  local deleted, err, code = vim.uv.fs_unlink(path)
  if not deleted and not (code == "ENOENT" and vim.tbl_get(change, "options", "ignoreIfNotExists") == true) then
    return err
  end
  if buf then
    discard(buf)
  end
end

return M
