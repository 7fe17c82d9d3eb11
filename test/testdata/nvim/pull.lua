-- A language server for text files that gives diagnostics only when it is asked.
local at = { line = 0, character = 0 }
local results = {
  initialize = { capabilities = { diagnosticProvider = { interFileDependencies = false } } },
  ["textDocument/diagnostic"] = {
    kind = "full",
    items = { { range = { start = at, ["end"] = at }, message = "only when asked", code = 7 } },
  },
}

local function start(dispatchers)
  local id, closing = 0, false
  local function terminate()
    closing = true
    dispatchers.on_exit(0, 0)
  end
  return {
    request = function(method, _, answer, answered)
      id = id + 1
      local this = id
      vim.schedule(function()
        if answered then
          answered(this)
        end
        answer(nil, results[method], this)
      end)
      return true, id
    end,
    notify = function(method)
      return method ~= "exit" or terminate()
    end,
    is_closing = function()
      return closing
    end,
    terminate = terminate,
  }
end

vim.lsp.config("pull", { cmd = start, filetypes = { "text" } })
vim.lsp.enable("pull")
