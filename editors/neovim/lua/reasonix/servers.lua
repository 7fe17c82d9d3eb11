--- The editor's other language servers.
local async = require("reasonix.async")
local lines = require("reasonix.lines")
local M = {}

local START_MS, ANSWER_MS = 5000, 5000

--- The servers of a buffer or of any, including those that are still starting.
---@param buf? integer
---@return vim.lsp.Client[]
function M.list(buf)
  return vim.tbl_filter(function(server)
    return server.name ~= "reasonix" and not server:is_stopped()
  end, vim.lsp.get_clients({ bufnr = buf, _uninitialized = true }))
end

--- Waits for the servers that loading a file has started.
function M.await_start()
  -- A config whose root_dir is a function starts its server on a later turn of the event loop.
  async.wait(1, function() end)
  async.wait(START_MS, function()
    return vim.iter(M.list()):all(function(server)
      return server.initialized == true
    end)
  end)
end

--- Whether a server reports work in progress, such as loading the project.
---@return boolean
function M.busy()
  return vim.iter(M.list()):any(function(server)
    return next(server.progress.pending) ~= nil
  end)
end

---@class reasonix.Answer
---@field server vim.lsp.Client
---@field buf? integer
---@field id? integer of the request
---@field result any

--- Asks the servers of each buffer, or with no buffers every server, and waits for their answers.
--- One that fails or is late is left out.
---@param method vim.lsp.protocol.Method.ClientToServer.Request
---@param bufs? integer[]
---@param params fun(server: vim.lsp.Client, buf: integer): table
---@return reasonix.Answer[]
function M.ask(method, bufs, params)
  local answers, unanswered = {}, {}
  for _, buf in ipairs(bufs or { false }) do
    for _, server in ipairs(M.list(buf or nil)) do
      if server.initialized and server:supports_method(method, buf or nil) then
        local call = { server = server, buf = buf or nil }
        unanswered[call] = true
        local sent, id = server:request(method, params(server, call.buf), function(_, result)
          if unanswered[call] and result then
            call.result = result
            table.insert(answers, call)
          end
          unanswered[call] = nil
        end, call.buf)
        call.id, unanswered[call] = id, sent and unanswered[call] or nil
      end
    end
  end
  async.wait(ANSWER_MS, function()
    return next(unanswered) == nil
  end)
  for call in pairs(unanswered) do
    unanswered[call] = nil
    if call.server.requests[call.id] then
      call.server:cancel_request(call.id)
    end
  end
  return answers
end

--- Converts a range from another server's position encoding to ours.
---@param uri string
---@param range lsp.Range|reasonix.wire.Range
---@param from reasonix.Encoding
---@param read fun(uri: string, row: integer): string
---@return reasonix.wire.Range
function M.range(uri, range, from, read)
  return vim.tbl_map(function(at)
    return { line = at.line, character = lines.convert(read(uri, at.line), at.character, from, "utf-16") }
  end, { start = range.start, ["end"] = range["end"] })
end

return M
