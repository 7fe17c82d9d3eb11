--- Picks workspace folders. A model may read inside them without asking.
local M = {}

--- Whether dir is the home folder or holds it, or is the top of a file system.
---@param dir string
---@return boolean
function M.too_wide(dir)
  local home = vim.uv.os_homedir() or dir
  dir, home = vim.uv.fs_realpath(dir) or dir, vim.uv.fs_realpath(home) or home
  return vim.fs.dirname(dir) == dir or vim.fs.relpath(dir, home) ~= nil
end

--- The buffer's repository, else the working directory if the buffer belongs there.
---@param buf integer
---@return string?
function M.of(buf)
  local cwd = vim.fn.getcwd()
  local path = vim.bo[buf].buftype == "" and vim.api.nvim_buf_get_name(buf) or ""
  local root = vim.fs.root(path == "" and cwd or path, vim.lsp.config.reasonix.root_markers or {})
  if root and not M.too_wide(root) then
    return root
  elseif (path == "" or vim.fs.relpath(cwd, path)) and not M.too_wide(cwd) then
    return cwd
  end
end

--- Tells the server of the buffer's folder, if that is new. A file that only the server asked for adds none.
---@param client vim.lsp.Client
---@param buf integer
function M.add(client, buf)
  local root, folders = M.of(buf), client.workspace_folders or {}
  if
    not root
    or vim.b[buf].reasonix_unseen
    or vim.iter(folders):any(function(folder)
      return folder.name == root
    end)
  then
    return
  end
  local folder = { uri = vim.uri_from_fname(root), name = root }
  client.workspace_folders = vim.list_extend(folders, { folder })
  client:notify("workspace/didChangeWorkspaceFolders", { event = { added = { folder }, removed = {} } })
end

return M
