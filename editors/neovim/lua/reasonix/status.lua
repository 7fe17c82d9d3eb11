--- What the server last said of itself, as a status line and as a report.
local remedies = require("reasonix.remedies")
local ui = require("reasonix.ui")
local M = {}

---@type reasonix.wire.Status?
M.current = nil

local running = {} ---@type table<string, true>

--- Redraws status lines and window bars, and tells status line plugins.
function M.changed()
  vim.api.nvim_exec_autocmds("User", { pattern = "ReasonixStatus", modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

---@param status reasonix.wire.Status
function M.set(status)
  M.current = status
  remedies.note(status.completion.problem, status.completion --[[@as reasonix.Failure]])
  M.changed()
end

---@param event reasonix.wire.TurnEvent
function M.on_turn(event)
  if vim.list_contains({ "start", "done", "stopped", "error" }, event.kind) then
    running[event.turnId] = event.kind == "start" or nil
    M.changed()
  end
end

function M.reset()
  M.current, running = nil, {}
  M.changed()
end

---@return string
function M.line()
  local status = M.current
  if not status then
    return ""
  end
  local parts = { status.problem and "config error" or status.unusable and "no model" or status.model }
  if require("reasonix.questions").first() then
    table.insert(parts, "question")
  elseif require("reasonix.pending").all()[1] then
    table.insert(parts, "review")
  elseif next(running) then
    table.insert(parts, "working")
  end
  if status.jobs and status.jobs[1] then
    table.insert(parts, #status.jobs .. (status.jobs[2] and " jobs" or " job"))
  end
  for _, plugin in ipairs(status.plugins) do
    if plugin.state == "failed" or plugin.state == "restarting" then
      table.insert(parts, plugin.name .. " " .. plugin.state)
    end
  end
  return ui.literal(table.concat(vim.list_extend(parts, require("reasonix.panels").labels()), " · "))
end

---@param completion reasonix.wire.Completion
---@return string
function M.completion(completion)
  local problem = remedies.advise(completion.problem or "", completion --[[@as reasonix.Failure]])
  return completion.trigger .. (completion.paused and ", paused: " .. problem or "")
end

---@param status reasonix.wire.Status
---@return string[]
function M.report(status)
  local lines = {
    "# reasonix-ls " .. status.version,
    "- Model: " .. status.model,
    "- Completion: " .. M.completion(status.completion),
    "- This session: " .. status.usage.summary,
    "- Today: " .. status.usage.today.summary,
    "- Config: " .. vim.fn.fnamemodify(status.config, ":~"),
  }
  if status.problem then
    table.insert(lines, "- Problem: " .. remedies.advise(status.problem, { cause = "config" }))
  elseif status.unusable then
    table.insert(lines, "- Problem: " .. remedies.advise(status.unusable, status --[[@as reasonix.Failure]]))
  end
  for _, job in ipairs(status.jobs or {}) do
    table.insert(lines, "- Running in the background: " .. job.command)
  end
  for _, plugin in ipairs(status.plugins) do
    local notes = vim.list_extend({ plugin.state, plugin.error }, plugin.warnings or {})
    table.insert(lines, ("- Plugin %s: %s"):format(plugin.name, table.concat(notes, "; ")))
  end
  for _, program in ipairs(require("reasonix.programs").list(status)) do
    table.insert(lines, "- " .. table.concat({ program.text, unpack(program.notes) }, "; "))
  end
  return vim.tbl_map(ui.one_line, lines)
end

---@param plugins reasonix.wire.InstalledPlugin[]
---@return string[]
function M.plugins(plugins)
  local lines = { "# Installed plugins", not plugins[1] and "There are none; see :Reasonix plugin install" or nil }
  for _, plugin in ipairs(plugins) do
    local name = vim.trim(plugin.name .. " " .. (plugin.version or ""))
    local state = not plugin.enabled and "disabled" or plugin.error or "enabled"
    table.insert(lines, table.concat({ ("- %s (%s)"):format(name, state), plugin.description }, ": "))
  end
  return vim.tbl_map(ui.one_line, lines)
end

return M
