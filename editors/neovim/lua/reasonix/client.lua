--- The one LSP client of this Neovim: starting, attaching, restarting and commands.
local api = vim.api
local documents = require("reasonix.documents")
local process = require("reasonix.process")
local roots = require("reasonix.roots")
local ui = require("reasonix.ui")
local M = {}

M.MAX_BYTES = 8 * 1024 * 1024
local MAX_CRASHES, CRASH_WINDOW_S = 3, 180

local client_id ---@type integer?
local ready = false
local down = false -- Only a command that the user runs starts the server now.
local crashes = {} ---@type integer[]
local waiting = {} ---@type fun(client: vim.lsp.Client)[]

--- The client, once the server has answered initialize.
---@return vim.lsp.Client?
function M.get()
  return ready and client_id and vim.lsp.get_client_by_id(client_id) or nil
end

--- Why a buffer is kept from the server, if it is.
---@param buf integer
---@return string?
function M.refusal(buf)
  if
    not api.nvim_buf_is_loaded(buf)
    or vim.bo[buf].buftype ~= ""
    or api.nvim_buf_get_name(buf):find("^%a[%w+.-]+://")
  then
    return "this buffer is not a file"
  elseif vim.b[buf].reasonix == false then
    return "b:reasonix is false in this buffer"
  elseif api.nvim_buf_get_offset(buf, api.nvim_buf_line_count(buf)) > M.MAX_BYTES then
    return "this buffer is over 8 MiB"
  end
end

--- Opens the buffer on the server, if that is up and may have it.
---@param buf integer
function M.attach(buf)
  local client = M.get()
  if client and not M.refusal(buf) then
    roots.add(client, buf)
    documents.open(client, buf)
    vim.lsp.buf_attach_client(buf, client.id)
  end
end

---@param client vim.lsp.Client
local function on_init(client)
  client.server_capabilities.textDocumentSync = nil -- See documents.lua.
  client_id, ready, down = client.id, true, false
  vim.schedule(function()
    for _, buf in ipairs(api.nvim_list_bufs()) do
      if vim.g.reasonix_autostart ~= false and api.nvim_buf_get_name(buf) ~= "" then
        M.attach(buf)
      end
    end
    M.execute("status", {}, require("reasonix.status").set)
    require("reasonix.drafts").report_lost_answers()
    local queued = waiting
    waiting = {}
    for _, work in ipairs(queued) do
      work(client)
    end
  end)
end

local start ---@type fun()

---@param code integer
---@param signal integer
local function on_exit(code, signal)
  local was_ready = ready
  client_id, ready, waiting = nil, false, {}
  documents.reset()
  require("reasonix.handlers").reset()
  if vim.v.exiting ~= vim.NIL or was_ready and code == 0 and (signal == 0 or signal == 15) then
    down = true -- It was stopped on purpose.
    return
  end
  local cause = signal ~= 0 and "signal " .. signal or "status " .. code
  crashes = vim.tbl_filter(function(time)
    return os.time() - time < CRASH_WINDOW_S
  end, crashes)
  table.insert(crashes, os.time())
  down = not was_ready or #crashes >= MAX_CRASHES
  if not was_ready then
    ui.notify(("the server did not start (%s); see :Reasonix log"):format(cause), vim.log.levels.ERROR)
  elseif down then
    ui.notify("the server keeps crashing; :Reasonix reload starts it again", vim.log.levels.ERROR)
  else
    if #crashes == 1 then
      ui.warn(("the server crashed (%s) and is restarting"):format(cause))
    end
    vim.defer_fn(start, 200 * #crashes)
  end
end

--- A server that is stopped while it starts can only refuse initialize, which Neovim shows as an error.
---@param other vim.lsp.Client
local function stop_once_started(other)
  coroutine.wrap(function()
    require("reasonix.async").wait(math.huge, function()
      return other.initialized or other:is_stopped()
    end)
    other:stop()
  end)()
end

--- Drops the work that waited for a server which can't be started.
local function give_up()
  down, waiting = true, {}
  vim.schedule(require("reasonix.handlers").reset)
end

function start()
  if client_id then
    return
  end
  local user = vim.deepcopy(vim.lsp.config.reasonix) --[[@as vim.lsp.Config]]
  if type(user.cmd) ~= "table" or vim.fn.executable(user.cmd[1]) == 0 then
    give_up()
    local name = type(user.cmd) == "table" and user.cmd[1] or "a list for cmd"
    return ui.warn(("%s was not found; see :checkhealth reasonix"):format(name))
  end
  user.root_dir = type(user.root_dir) == "string" and user.root_dir or roots.of(api.nvim_get_current_buf())
  local config = vim.tbl_deep_extend("force", user, {
    handlers = require("reasonix.handlers").lsp,
    capabilities = {
      experimental = { reasonix = true, reasonixFeatures = { "files", "diagnostics", "symbols" } },
      general = { positionEncodings = { "utf-16" } },
      textDocument = { inlineCompletion = vim.empty_dict() },
      workspace = { workspaceEdit = { documentChanges = true } },
    },
  }) --[[@as vim.lsp.ClientConfig]]
  config.on_init = vim.iter({ on_init, user.on_init }):flatten():totable()
  config.cmd = function(dispatchers)
    return process.spawn(user, dispatchers, on_exit)
  end
  for _, other in ipairs(vim.lsp.get_clients({ name = "reasonix", _uninitialized = true })) do
    if vim.tbl_get(other.config, "reuse_client") then -- vim.lsp.enable() made it; see lsp/reasonix.lua.
      stop_once_started(other)
    end
  end
  client_id = vim.lsp.start(config, {
    attach = false,
    reuse_client = function()
      return false
    end,
  })
  down = false
  if not client_id then
    give_up()
  end
end

--- Runs work once the server is up, starting it if need be.
---@param work fun(client: vim.lsp.Client)
local function with_client(work)
  local client = M.get()
  if client then
    return work(client)
  end
  table.insert(waiting, work)
  start()
end

--- Attaches a buffer that the user merely opened. It is silent if the server is down.
---@param buf integer
function M.auto_attach(buf)
  local wanted = vim.g.reasonix_autostart ~= false or documents.version(buf)
  if wanted and not down and not M.refusal(buf) then
    M.with_buffer(buf, function() end)
  end
end

--- Runs work once the server is up and has the buffer, if it may.
---@param buf integer
---@param work fun(client: vim.lsp.Client)
function M.with_buffer(buf, work)
  with_client(function(client)
    M.attach(buf)
    work(client)
  end)
end

--- Runs the command reasonix-ls.NAME. Neither callback runs if it is stopped.
---@param name string
---@param argument table
---@param done? fun(result: any)
---@param failed? fun(message: string) by default the message is shown
function M.execute(name, argument, done, failed)
  local params = { command = "reasonix-ls." .. name, arguments = { next(argument) and argument or vim.empty_dict() } }
  process.own_commands[params] = true
  with_client(function(client)
    client:request("workspace/executeCommand", params, function(err, result)
      if err then
        (failed or ui.warn)(err.message)
      elseif done then
        done(result)
      end
    end)
  end)
end

local group = api.nvim_create_augroup("reasonix.client", {})
api.nvim_create_autocmd("BufWritePost", {
  group = group,
  callback = function(event)
    documents.saved(event.buf)
  end,
})
api.nvim_create_autocmd("LspProgress", {
  group = group,
  pattern = "begin",
  callback = function(event)
    if event.data.client_id == client_id and require("reasonix.focus").awaits_step() then
      ui.notify(event.data.params.value.title .. "…")
    end
  end,
})
api.nvim_create_autocmd("LspDetach", {
  group = group,
  callback = function(event)
    if event.data.client_id == client_id then
      documents.close(event.buf)
    end
  end,
})

return M
