--- Hooks and MCP servers, for the status report and :checkhealth.
local M = {}

---@class reasonix.Program
---@field text string What it is, its state and its error
---@field state string
---@field notes string[] Its warnings, and the last lines that it printed

---@param name string
---@param state string
---@param of reasonix.wire.Hook|reasonix.wire.MCPServer
---@return reasonix.Program
local function program(name, state, of)
  local notes = vim.deepcopy(of.warnings or {})
  for _, line in ipairs(of.log or {}) do
    table.insert(notes, "Log: " .. line)
  end
  return { text = table.concat({ name .. ": " .. state, of.error }, "; "), state = of.state, notes = notes }
end

---@param status reasonix.wire.Status
---@return reasonix.Program[]
function M.list(status)
  local all = {}
  for _, plugin in ipairs(status.plugins) do
    for _, hook in ipairs(plugin.hooks or {}) do
      local event = table.concat({ hook.event, hook.match }, " of ")
      table.insert(all, program(("Hook of %s at %s (%s)"):format(plugin.name, event, hook.command), hook.state, hook))
    end
  end
  for _, server in ipairs(status.mcp or {}) do
    local tools = (", with %d %s"):format(server.tools, server.tools == 1 and "tool" or "tools")
    local state = server.state .. (server.state == "running" and tools or "")
    table.insert(all, program(("MCP server %s (%s)"):format(server.name, server.origin), state, server))
  end
  return all
end

return M
