--- The server's process.
local api = vim.api
local documents = require("reasonix.documents")
local roots = require("reasonix.roots")
local M = {}

--- The server's log, which lasts as long as this Neovim.
M.log_file = vim.fn.tempname()

--- The params of the commands that the plugin runs itself.
---@type table<table, true>
M.own_commands = setmetatable({}, { __mode = "k" })

--- Sees every request to the server, including those that Neovim makes.
---@param method string
---@param params? table
local function before_request(method, params)
  documents.flush()
  local document = params and params.textDocument
  if document and document.uri == "file://" then
    document.uri = documents.uri(api.nvim_get_current_buf())
  end
  if method == "textDocument/codeAction" then
    require("reasonix.diagnostics").add_to(assert(params))
  elseif method == "workspace/executeCommand" and not M.own_commands[params] then
    require("reasonix.focus").expect() -- The user picked a code action, which may ask them something.
  end
end

--- Starts the process, with the plugin between it and Neovim's client.
---@param config vim.lsp.Config
---@param dispatchers vim.lsp.rpc.Dispatchers
---@param on_exit fun(code: integer, signal: integer)
---@return vim.lsp.rpc.PublicClient
function M.spawn(config, dispatchers, on_exit)
  local cmd = vim.list_slice(config.cmd --[[@as string[] ]])
  cmd[1] = vim.fn.exepath(cmd[1])
  if not vim.list_contains(cmd, "--log-file") then
    vim.list_extend(cmd, { "--log-file", M.log_file })
  end
  -- Plugins take the working directory for the workspace when there is no folder.
  local cwd = config.cmd_cwd
  if not cwd and not config.root_dir and roots.too_wide(vim.fn.getcwd()) then
    cwd = vim.fn.tempname()
    vim.fn.mkdir(cwd)
  end
  local exited = dispatchers.on_exit
  dispatchers.on_exit = function(code, signal)
    vim.schedule(function()
      on_exit(code, signal)
    end)
    exited(0, 0) -- or Neovim would add a message of its own
  end
  local rpc = vim.lsp.rpc.start(cmd, dispatchers, { cwd = cwd, env = config.cmd_env })
  local request = rpc.request
  rpc.request = function(method, params, ...)
    before_request(method, params)
    return request(method, params, ...)
  end
  return rpc
end

return M
