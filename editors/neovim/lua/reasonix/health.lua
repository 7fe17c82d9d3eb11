--- :checkhealth reasonix
local health = vim.health
local M = {}

---@return boolean found
local function check_binary()
  local cmd = vim.lsp.config.reasonix.cmd
  if type(cmd) ~= "table" or vim.fn.executable(cmd[1]) == 0 then
    health.error(("%s is not an executable command"):format(vim.inspect(cmd)), {
      'Run "make install" in the reasonix-ls repository, and put ~/.local/bin on PATH.',
      "Or give its path: vim.lsp.config('reasonix', { cmd = { '/path/to/reasonix-ls' } })",
    })
    return false
  end
  health.ok("Found " .. vim.fn.exepath(cmd[1]))
  return true
end

---@param status reasonix.wire.Status
local function check_status(status)
  local one_line = require("reasonix.ui").one_line
  health.ok(one_line(("reasonix-ls %s is running, with the model %s"):format(status.version, status.model)))
  if status.problem then
    health.error(one_line(status.problem), "Edit " .. status.config)
  elseif status.unusable then
    health.error(one_line(status.unusable), "Run :Reasonix connect")
  end
  if status.completion.problem then
    health.warn(one_line("Completion: " .. status.completion.problem))
  end
  for _, plugin in ipairs(status.plugins) do
    local report = plugin.error and health.error or health.ok
    report(one_line(("Plugin %s is %s %s"):format(plugin.name, plugin.state, plugin.error or "")))
  end
  for _, program in ipairs(require("reasonix.programs").list(status)) do
    local report = ({ failed = health.error, unapproved = health.warn })[program.state] or health.ok
    report(one_line(table.concat({ program.text, unpack(program.notes) }, "; ")))
  end
end

function M.check()
  health.start("reasonix")
  if not check_binary() then
    return
  end
  local status ---@type reasonix.wire.Status?
  require("reasonix.client").execute("status", {}, function(result)
    status = result
  end)
  vim.wait(5000, function()
    return status ~= nil
  end)
  if status then
    check_status(status)
  else
    health.error("The server did not answer", "See :Reasonix log")
  end
  health.info('"reasonix-ls doctor" in a shell also checks keys and models.')
end

return M
