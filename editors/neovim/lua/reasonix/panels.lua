--- Plugins' cards, status lines, forms and actions.
local api = vim.api
local client = require("reasonix.client")
local controls = require("reasonix.controls")
local documents = require("reasonix.documents")
local drafts = require("reasonix.drafts")
local focus = require("reasonix.focus")
local questions = require("reasonix.questions")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

---@alias reasonix.Action { plugin: string, actionId: string, label: string, line?: integer }

local surfaces = {} ---@type table<string, reasonix.wire.Surface>
local submitted = {} ---@type table<string, reasonix.wire.Surface> forms that the server has not closed yet
local announced = {} ---@type table<string, true>
local buttons = {} ---@type reasonix.Action[] as drawn

---@param plugin string
---@param button reasonix.wire.Button
---@return reasonix.Action
local function action_of(plugin, button)
  return { plugin = plugin, actionId = button.actionId, label = ui.one_line(button.label or button.actionId) }
end

---@param action reasonix.Action?
---@param first? integer
---@param last? integer
local function run(action, first, last)
  if not action then
    return
  end
  local win, args = ui.code_window(), nil
  if win and not client.refusal(api.nvim_win_get_buf(win)) then
    local line = api.nvim_win_get_cursor(win)[1]
    local uri = documents.uri(api.nvim_win_get_buf(win))
    args = { uri = uri, startLine = tostring((first or line) - 1), endLine = tostring((last or line) - 1) }
  end
  focus.expect() -- It may ask something.
  client.execute("action", { plugin = action.plugin, actionId = action.actionId, args = args })
end

---@param progress? number
---@return string
local function percent(progress)
  return progress and (" %d%%"):format(math.floor(progress * 100 + 0.5)) or ""
end

---@param lines string[]
---@param surface reasonix.wire.Surface
local function add_card(lines, surface)
  local card = surface.payload --[[@as reasonix.wire.Card]]
  table.insert(
    lines,
    ui.one_line(("# %s (%s)%s"):format(card.title or surface.surfaceId, surface.plugin, percent(card.progress)))
  )
  for _, button in ipairs(card.actions or {}) do
    local action = action_of(surface.plugin, button)
    table.insert(buttons, action)
    table.insert(lines, (#buttons <= 9 and "[%d] " or "[ ] "):format(#buttons) .. action.label)
    action.line = #lines
  end
  if card.markdown or card.text then
    vim.list_extend(lines, ui.lines("\n" .. (card.markdown or card.text):gsub("\n+$", "")))
  end
  for _, field in ipairs(card.fields or {}) do
    table.insert(lines, ui.one_line(("- %s: %s"):format(field.key, field.value)))
  end
end

---@param button? reasonix.Action
local function press(button)
  controls.press("panels", function()
    run(button)
  end)
end

---@type table<string, [string, function]>
local keys = {
  ["<CR>"] = {
    "press this button",
    function()
      press(vim.iter(buttons):find(function(button)
        return button.line == vim.fn.line(".")
      end))
    end,
  },
}
for number = 1, 9 do
  keys[tostring(number)] = {
    "press button " .. number,
    function()
      press(buttons[number])
    end,
  }
end

---@return integer buf
local function draw()
  local lines = {}
  buttons = {}
  for _, surface in vim.spairs(surfaces) do
    local payload = surface.payload --[[@as reasonix.wire.StatusLine]]
    if surface.kind ~= "form" and #lines > 0 then
      table.insert(lines, "")
    end
    if surface.kind == "card" then
      add_card(lines, surface)
    elseif surface.kind == "status" then
      local text = ("%s: %s%s %s"):format(
        surface.plugin,
        payload.label,
        percent(payload.progress),
        payload.detail or ""
      )
      table.insert(lines, ui.one_line(text))
    end
  end
  local buf = ui.buffer("panels", "reasonix-panels", keys)
  ui.fill(buf, #lines > 0 and lines or { "No plugin is showing a panel." })
  return buf
end

function M.toggle()
  if ui.window("panels") then
    return ui.close("panels")
  end
  client.with_buffer(api.nvim_get_current_buf(), function() end)
  local height = math.max(6, math.floor(vim.o.lines / 3))
  local win = ui.split(draw(), { split = "below", win = ui.code_window() or -1, height = height })
  vim.wo[win][0].winbar = " Panels%=1-9 or <CR> press a button · q close "
  api.nvim_set_current_win(win)
end

---@param key string
---@param surface reasonix.wire.Surface
---@param told? boolean the user knows that it waits
local function ask_form(key, surface, told)
  local question = vim.tbl_extend("force", assert(surface.payload), { questionId = key, plugin = surface.plugin })
  questions.add(question, told == true, function(values)
    if surfaces[key] == surface and client.get() then -- else it was withdrawn
      surfaces[key], submitted[key] = nil, values and surface
      values = values and (next(values) and values or vim.empty_dict())
      client.execute("submit", { plugin = surface.plugin, surfaceId = surface.surfaceId, values = values }, function()
        drafts.forget_answers(question)
      end, function(message)
        if submitted[key] == surface then -- Either way, the answers are kept for when the form is next asked.
          surfaces[key] = surface
          ask_form(key, surface, true)
          message = message .. "; :Reasonix answer opens the form again"
        end
        ui.warn(message)
      end)
    end
  end)
end

---@param surface reasonix.wire.Surface
function M.on_surface(surface)
  local key = surface.plugin .. "\n" .. surface.surfaceId
  if vim.deep_equal(surfaces[key], surface) then
    return
  end
  surfaces[key], submitted[key] = surface.kind ~= "removed" and surface or nil, nil
  questions.withdraw(key)
  if surface.kind == "form" then
    ask_form(key, surface)
  elseif surface.kind == "card" and not announced[key] and not ui.window("panels") then
    announced[key] = true
    ui.notify(("%s is in :Reasonix panels"):format(surface.payload.title or surface.plugin))
  end
  if ui.find("panels") then
    draw()
    controls.show(
      "panels",
      vim
        .iter(buttons)
        :map(function(button)
          return table.concat({ button.plugin, button.actionId, button.line }, "\n")
        end)
        :join("\n")
    )
  end
  status.changed()
end

--- The plugins' status lines, in short.
---@return string[]
function M.labels()
  local labels = {}
  for _, surface in vim.spairs(surfaces) do
    if surface.kind == "status" then
      table.insert(labels, surface.payload.label .. percent(surface.payload.progress))
    end
  end
  return labels
end

--- Lets the user pick among the plugins' actions and the cards' buttons.
---@param first? integer
---@param last? integer
function M.pick_action(first, last)
  focus.expect()
  client.execute("status", {}, function(now)
    local actions, seen = {}, {}
    ---@param plugin string
    ---@param list? reasonix.wire.Button[]
    local function add(plugin, list)
      for _, button in ipairs(list or {}) do
        local key = plugin .. "\n" .. button.actionId
        if not seen[key] then
          seen[key] = true
          table.insert(actions, action_of(plugin, button))
        end
      end
    end
    for _, surface in vim.spairs(surfaces) do
      add(surface.plugin, surface.payload.actions)
    end
    for _, plugin in ipairs(now.plugins) do
      add(plugin.name, plugin.actions)
    end
    if #actions == 0 then
      return ui.notify("no plugin offers an action")
    end
    ui.pick("Action:", actions, function(action)
      return action.plugin .. ": " .. action.label
    end, function(action)
      run(action, first, last)
    end)
  end)
end

function M.reset()
  surfaces, submitted = {}, {}
  if ui.find("panels") then
    draw()
  end
end

return M
