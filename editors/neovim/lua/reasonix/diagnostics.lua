--- What the editor's other servers and linters report, for reasonix/diagnostics and for code actions.
local api = vim.api
local async = require("reasonix.async")
local documents = require("reasonix.documents")
local lines = require("reasonix.lines")
local servers = require("reasonix.servers")
local M = {}

local QUIET_MS = 300 -- without a report, after which the servers count as done
local PROJECT_MS = 1300 -- gopls, for one, checks the files that depend on a change a second later
local SILENCE_MS = 3000 -- Some servers say nothing of a file that stays clean.
local BUSY_MS = 8000 -- for a server that reports work in progress

local reported = {} ---@type table<integer, integer> each buffer's b:changedtick at its last report
local last_report = 0

api.nvim_create_autocmd("DiagnosticChanged", {
  group = api.nvim_create_augroup("reasonix.diagnostics", {}),
  callback = function(event)
    last_report = async.now()
    reported[event.buf] = api.nvim_buf_is_loaded(event.buf) and api.nvim_buf_get_changedtick(event.buf) or nil
  end,
})

---@param uri string
---@param found lsp.Diagnostic|vim.Diagnostic
---@param range lsp.Range
---@param encoding reasonix.Encoding of the range
---@param read fun(uri: string, row: integer): string
---@return reasonix.wire.DiagnosticItem
local function problem(uri, found, range, encoding, read)
  local message, code = found.message, found.code ---@type any, any
  return {
    uri = uri,
    range = servers.range(uri, range, encoding, read),
    severity = type(found.severity) == "number" and found.severity or 1,
    message = type(message) == "table" and message.value or message,
    source = type(found.source) == "string" and found.source or nil,
    code = (type(code) == "string" or type(code) == "number") and tostring(code) or nil,
  }
end

--- What Neovim holds for a buffer, apart from our own and what these servers have just been asked for again.
---@param buf integer
---@param asked vim.lsp.Client[]
---@return reasonix.wire.DiagnosticItem[]
local function held(buf, asked)
  local uri, read = documents.uri(buf), lines.reader()
  local found = vim.tbl_filter(function(diagnostic)
    local namespace = vim.diagnostic.get_namespace(diagnostic.namespace).name
    return not namespace:find("lsp.reasonix.", 1, true)
      and not vim.iter(asked):any(function(server)
        return namespace:find(("lsp.%s.%d."):format(server.name, server.id), 1, true) ~= nil
      end)
  end, vim.diagnostic.get(buf))
  return vim.tbl_map(function(d)
    local range =
      { start = { line = d.lnum, character = d.col }, ["end"] = { line = d.end_lnum, character = d.end_col } }
    return problem(uri, d, range, "utf-8", read)
  end, found)
end

--- Adds other sources' diagnostics to a code action request. Neovim sends a server only its own.
---@param params lsp.CodeActionParams
function M.add_to(params)
  local buf = documents.buffer(params.textDocument.uri)
  local first, last = params.range.start.line, params.range["end"].line
  local all = vim.list_slice(params.context.diagnostics or {})
  for _, found in ipairs(buf and held(buf, {}) or {}) do
    local given = vim.iter(all):any(function(other)
      return other.message == found.message and other.range.start.line == found.range.start.line
    end)
    if not given and found.range.start.line <= last and found.range["end"].line >= first then
      table.insert(all, found)
    end
  end
  params.context = vim.tbl_extend("force", params.context, { diagnostics = all }) -- Other servers share the old one.
end

--- Waits until the servers that publish diagnostics have reported on the buffers as they are, and are quiet.
---@param bufs integer[]
---@param least number milliseconds
local function await_reports(bufs, least)
  local start = async.now()
  local idle_since = start
  local expected = vim.tbl_filter(function(buf)
    return vim.iter(servers.list(buf)):any(function(server)
      return not server:supports_method("textDocument/diagnostic", buf)
    end)
  end, bufs)
  ---@param buf integer
  local function current(buf)
    return not api.nvim_buf_is_loaded(buf) or reported[buf] == api.nvim_buf_get_changedtick(buf)
  end
  async.wait(BUSY_MS, function()
    local now = async.now()
    idle_since = servers.busy() and now or idle_since
    return now - idle_since >= SILENCE_MS
      or now - start >= least
        and now - math.max(last_report, idle_since) >= QUIET_MS
        and vim.iter(expected):all(current)
  end)
  for _, buf in ipairs(vim.tbl_filter(api.nvim_buf_is_loaded, expected)) do
    reported[buf] = api.nvim_buf_get_changedtick(buf) -- Silence is not waited for twice.
  end
end

--- The loaded buffers of the files, or of all files.
---@param uris? string[]
---@return integer[]
local function buffers(uris)
  if not uris then
    return vim.tbl_filter(api.nvim_buf_is_loaded, api.nvim_list_bufs())
  end
  return vim
    .iter(uris)
    :map(function(uri)
      return (require("reasonix.files").buffer(uri))
    end)
    :totable()
end

---@param params reasonix.wire.DiagnosticsParams
---@return reasonix.wire.DiagnosticsResult
function M.handle(params)
  local named = type(params.uris) == "table" and #params.uris > 0 and params.uris or nil
  local bufs = buffers(named)
  servers.await_start()
  if #servers.list() > 0 then
    await_reports(bufs, named and QUIET_MS or PROJECT_MS)
  end
  -- Neovim asks a server that doesn't publish only about the buffers on screen.
  local pulled = servers.ask("textDocument/diagnostic", vim.tbl_filter(api.nvim_buf_is_loaded, bufs), function(_, buf)
    return { textDocument = { uri = vim.uri_from_bufnr(buf) } }
  end)
  local items, read = {}, lines.reader()
  for _, buf in ipairs(named and vim.tbl_filter(api.nvim_buf_is_valid, bufs) or api.nvim_list_bufs()) do
    if vim.bo[buf].buftype == "" and vim.b[buf].reasonix ~= false then
      local asked = {}
      for _, answer in ipairs(pulled) do
        if answer.buf == buf then
          table.insert(asked, answer.server)
          for _, found in ipairs(answer.result.items or {}) do
            table.insert(items, problem(documents.uri(buf), found, found.range, answer.server.offset_encoding, read))
          end
        end
      end
      vim.list_extend(items, held(buf, asked))
    end
  end
  local seen = {}
  return {
    items = vim.tbl_filter(function(item) -- A server may both publish and answer.
      local key = table.concat({ item.uri, item.range.start.line, item.range.start.character, item.message }, "\n")
      local first = not seen[key]
      seen[key] = true
      return first
    end, items),
  }
end

return M
