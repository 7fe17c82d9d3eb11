--- Answers reasonix/symbols by asking the editor's other language servers.
local api = vim.api
local client = require("reasonix.client")
local lines = require("reasonix.lines")
local servers = require("reasonix.servers")
local uris = require("reasonix.uris")
local M = {}

local START = { start = { line = 0, character = 0 }, ["end"] = { line = 0, character = 0 } }

--- The member, unless it is JSON's null.
---@generic T
---@param value T
---@return T?
local function given(value)
  return value ~= vim.NIL and value or nil
end

--- Each reads one server's result, whose ranges are in that server's encoding.
---@type table<string, fun(result: any, here: reasonix.wire.SymbolItem): reasonix.wire.SymbolItem[]>
local readers = {}

function readers.definition(result)
  return vim.tbl_map(function(place) -- a Location or a LocationLink
    return { uri = place.uri or place.targetUri, range = place.range or place.targetSelectionRange }
  end, vim.islist(result) and result or { result })
end

readers.references = readers.definition

function readers.hover(result, here)
  local text = vim.trim(table.concat(vim.lsp.util.convert_input_to_markdown_lines(given(result.contents) or ""), "\n"))
  return { text ~= "" and { uri = here.uri, range = given(result.range) or here.range, text = text } or nil }
end

function readers.search(result)
  return vim.tbl_map(function(symbol)
    local text = ("%s %s"):format((vim.lsp.protocol.SymbolKind[symbol.kind] or "symbol"):lower(), symbol.name)
    return { uri = symbol.location.uri, range = given(symbol.location.range) or START, text = text }
  end, result)
end

---@param buf integer
---@param position reasonix.wire.Position
---@param server vim.lsp.Client
---@return reasonix.wire.Position
local function position_for(buf, position, server)
  local line = api.nvim_buf_get_lines(buf, position.line, position.line + 1, false)[1] or ""
  return { line = position.line, character = lines.convert(line, position.character, "utf-16", server.offset_encoding) }
end

---@param params reasonix.wire.SymbolsParams
---@return reasonix.wire.SymbolsResult
function M.handle(params)
  local reader = assert(readers[params.kind], "kind is definition, references, hover or search")
  local buf = params.kind ~= "search" and require("reasonix.files").buffer(params.uri) or nil
  servers.await_start()
  local answers = {} ---@type reasonix.Answer[]
  if params.kind == "search" then
    answers = servers.ask("workspace/symbol", nil, function()
      return { query = params.query or "" }
    end)
  elseif buf and not client.refusal(buf) then
    answers = servers.ask("textDocument/" .. params.kind, { buf }, function(server)
      return {
        textDocument = { uri = vim.uri_from_bufnr(buf) },
        position = position_for(buf, params.position, server),
        context = params.kind == "references" and { includeDeclaration = true } or nil,
      }
    end)
  end
  local items, seen, read = {}, {}, lines.reader()
  for _, answer in ipairs(answers) do
    local at = buf and position_for(buf, params.position, answer.server) or START.start
    for _, item in ipairs(reader(answer.result, { uri = params.uri, range = { start = at, ["end"] = at } })) do
      item.range = servers.range(item.uri, item.range, answer.server.offset_encoding, read)
      local start, known = item.range.start, uris.buffer(item.uri)
      local key = table.concat({ uris.key(item.uri), start.line, start.character, item.text }, "\n")
      if not seen[key] and not (known and vim.b[known].reasonix == false) then
        seen[key] = true
        table.insert(items, item)
      end
    end
  end
  return { items = items }
end

return M
