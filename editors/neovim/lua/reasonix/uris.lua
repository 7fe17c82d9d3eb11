--- File URIs, which the server, Neovim and other servers spell differently.
local M = {}

--- The same string for every spelling of a URI: escapes and a drive letter's case don't count.
---@param uri string
---@return string
function M.key(uri)
  return (vim.uri_decode(uri):gsub("^file:///%a:", string.lower))
end

--- The path of a file: URI.
---@param uri string
---@return string?
function M.path(uri)
  return vim.startswith(uri, "file:") and vim.uri_to_fname(uri) or nil
end

--- The buffer of that file, loaded or not. It makes none.
---@param uri string
---@return integer? buf
function M.buffer(uri)
  local path = M.path(uri)
  return path and vim.fn.bufexists(path) == 1 and vim.fn.bufadd(path) or nil
end

return M
