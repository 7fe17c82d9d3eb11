--- The subcommands of :Reasonix that set the server up, or show its state.
local api = vim.api
local client = require("reasonix.client")
local focus = require("reasonix.focus")
local status = require("reasonix.status")
local ui = require("reasonix.ui")

---@type table<string, fun(call: reasonix.Call)>
local commands = {}

--- Runs a command for whose steps the server asks.
---@param name string
---@param argument table
local function in_steps(name, argument)
  focus.expect_step()
  client.execute(name, argument)
end

function commands.connect(call)
  in_steps("connect", { provider = call.text ~= "" and call.text or nil })
end

function commands.plugin(call)
  local action, subject = call.text:match("^(%S*)%s*(.*)")
  subject = subject ~= "" and subject or nil
  if action == "list" then
    focus.expect()
    client.execute("plugin", { ["do"] = "list" }, function(result)
      ui.view_reply("plugins", status.plugins(result.plugins))
    end)
  elseif action == "install" then
    -- With a colon before any slash it is a git URL, whatever folder has that name.
    local folder = subject and not subject:find("^[^/\\]+:") and vim.fn.fnamemodify(ui.path(subject), ":p")
    in_steps("plugin", { ["do"] = action, source = folder and vim.fn.isdirectory(folder) == 1 and folder or subject })
  else
    in_steps("plugin", { ["do"] = action ~= "" and action or nil, name = subject })
  end
end

function commands.permissions()
  focus.expect()
  client.execute("permissions", {})
end

function commands.jobs()
  focus.expect()
  client.execute("jobs", {})
end

function commands.config()
  focus.expect()
  client.execute("status", {}, function(now)
    local opened = focus.take(function()
      require("reasonix.navigate").to_line(vim.fn.bufadd(now.config), 1)
    end)
    if not opened then
      ui.notify("the config is " .. now.config)
    end
  end)
end

function commands.model(call)
  ---@param model reasonix.wire.Model
  local function choose(model)
    client.execute("model", { ref = model.ref }, function(result)
      ui.notify("the model is now " .. result.ref)
    end)
  end
  if call.text ~= "" then
    return choose({ ref = call.text })
  end
  focus.expect()
  client.execute("status", {}, function(now)
    ui.pick("Model:", now.models, function(model)
      return model.ref .. (model.ref == now.model and " (current)" or "")
    end, choose)
  end)
end

function commands.completion(call)
  client.execute("completion", { trigger = call.text ~= "" and call.text or nil }, function(completion)
    ui.notify("completion is " .. status.completion(completion))
  end)
end

function commands.status()
  focus.expect()
  client.execute("status", {}, function(now)
    ui.view_reply("status", status.report(now))
  end)
end

function commands.request()
  focus.expect()
  client.execute("lastRequest", {})
end

function commands.reload()
  client.execute(client.get() and "reload" or "status", {}, function()
    ui.notify("reloaded")
  end)
end

function commands.log()
  local file = require("reasonix.process").log_file
  local lines = vim.fn.filereadable(file) == 1 and vim.fn.readfile(file) or {}
  table.insert(lines, 1, "The server's log. What it prints as it crashes is in " .. vim.lsp.log.get_filename())
  api.nvim_set_current_win(ui.view("log", vim.tbl_map(ui.one_line, lines), "log"))
  api.nvim_win_set_cursor(0, { #lines, 0 })
end

return commands
