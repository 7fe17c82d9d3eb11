--- What mends a failure, by its cause.
local ui = require("reasonix.ui")
local M = {}

---@class reasonix.Remedy: reasonix.Key
---@field command string[] the arguments of :Reasonix

---@class reasonix.Failure
---@field cause? string
---@field provider? string

local labels = {
  key = "Enter a key",
  connect = "Connect a model",
  model = "Choose another model",
  config = "Open the config",
  new = "Start a new chat",
  status = "Show the status",
  plugin = "Manage plugins",
  request = "Show the request",
  log = "Show the log",
}

---@type table<string, string[]> the likeliest first
local by_cause = {
  noKey = { "connect", "key" },
  keyRefused = { "key", "connect" },
  forbidden = { "model", "key" },
  billing = { "model", "connect" },
  rateLimit = { "model" },
  unknownModel = { "connect", "model", "config" },
  wrongAddress = { "connect", "config" },
  noServer = { "connect", "config" },
  serverFault = { "model" },
  interrupted = { "model" },
  tooLong = { "new", "model" },
  filtered = { "model" },
  badRequest = { "request", "model" },
  budget = { "config", "status" },
  blocked = { "status", "plugin" },
  config = { "config" },
}

---@param failure reasonix.Failure
---@return reasonix.Remedy[]
function M.of(failure)
  local remedies = {}
  for index, name in ipairs(by_cause[failure.cause or ""] or { "log" }) do
    local for_provider = name == "key" and failure.provider
    remedies[index] = {
      key = "g" .. index,
      label = labels[name] .. (for_provider and " for " .. failure.provider or ""),
      command = name == "key" and { "connect", failure.provider } or { name },
    }
  end
  return remedies
end

--- Runs the remedy that has that key, if one has.
---@param failure reasonix.Failure
---@param key string
function M.run(failure, key)
  for _, remedy in ipairs(M.of(failure)) do
    if remedy.key == key then
      vim.cmd.Reasonix({ args = remedy.command })
    end
  end
end

--- A failure's text, with the command that is likeliest to mend it.
---@param text string
---@param failure reasonix.Failure
---@return string
function M.advise(text, failure)
  if not by_cause[failure.cause or ""] then
    return text
  end
  return ("%s (see :Reasonix %s)"):format(text, ui.one_line(table.concat(M.of(failure)[1].command, " ")))
end

local latest ---@type { text: string, failure: reasonix.Failure }?

--- Notes a failure's cause, which the message that tells of it lacks.
---@param text? string
---@param failure reasonix.Failure
function M.note(text, failure)
  latest = text and failure.cause and { text = text, failure = failure } or latest
end

--- A message from the server, with advice if it tells of the latest failure.
---@param message string
---@return string
function M.with_advice(message)
  return latest and message:find(latest.text, 1, true) and M.advise(message, latest.failure) or message
end

return M
