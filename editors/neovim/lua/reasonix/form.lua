--- Asks a form's fields one after another, with vim.ui.
local ui = require("reasonix.ui")
local M = {}

--- Each calls done with the value, or with nil if the user cancels.
---@alias reasonix.Asker fun(field: reasonix.wire.Field, prompt: string, done: fun(value: any), live: fun(): boolean)

---@type table<string, reasonix.Asker>
local ask = {}

function ask.input(field, prompt, done, live)
  local default = type(field.default) == "string" and ui.one_line(field.default) or nil
  vim.ui.input({ prompt = prompt .. " ", default = default }, function(text)
    if text and vim.trim(text) == "" and field.required and live() then
      return ask.input(field, prompt, done, live)
    end
    done(text)
  end)
end

--- Unlike vim.ui.input(), this hides the text and keeps it out of the history.
function ask.secret(_, prompt, done)
  ---@diagnostic disable-next-line: param-type-mismatch (it takes the same table as input())
  local ok, text = pcall(vim.fn.inputsecret, { prompt = prompt .. " ", cancelreturn = vim.NIL })
  done(ok and text ~= vim.NIL and text or nil)
end

function ask.confirm(_, prompt, done)
  vim.ui.select({ "Yes", "No" }, { prompt = prompt, kind = "reasonix" }, function(choice)
    done(choice and choice == "Yes")
  end)
end

function ask.select(field, prompt, done)
  vim.ui.select(field.options or {}, {
    prompt = prompt,
    kind = "reasonix",
    format_item = function(option)
      return ui.one_line(option) .. (option == field.default and " (default)" or "")
    end,
  }, done)
end

function ask.multiselect(field, prompt, done, live)
  local options, ticked = field.options or {}, {}
  for _, option in ipairs(type(field.default) == "table" and field.default or {}) do
    ticked[option] = true
  end
  local function pick()
    local items = vim.tbl_map(function(option)
      return (ticked[option] and "[x] " or "[ ] ") .. ui.one_line(option)
    end, options)
    vim.ui.select(vim.list_extend(items, { "Done" }), { prompt = prompt, kind = "reasonix" }, function(_, index)
      if not index or not live() then
        return done(nil)
      end
      local chosen = vim.tbl_filter(function(option)
        return ticked[option] == true
      end, options)
      if options[index] then
        ticked[options[index]] = not ticked[options[index]]
      elseif #chosen > 0 or not field.required then
        return done(chosen)
      end
      vim.cmd.redraw()
      pick()
    end)
  end
  pick()
end

---@param question reasonix.wire.Question
---@param field reasonix.wire.Field
---@return string
local function prompt_for(question, field)
  local line = ui.one_line(field.line)
  return (question.approval or line:find("[.?!:]$")) and line or line .. ":"
end

---@param question reasonix.wire.Question
---@param field reasonix.wire.Field
---@return reasonix.Asker
local function asker_of(question, field)
  if field.kind == "confirm" and question.requested and (question.message or ""):find("\n") then
    return function(_, _, done)
      require("reasonix.consent").ask(question, done)
    end
  end
  return field.secret and ask.secret or ask[field.kind] or ask.input
end

---@param question reasonix.wire.Question
---@param values table<string, any> earlier answers, which are the defaults; it takes the new ones
---@param live fun(): boolean whether the answer is still wanted
---@param done fun(values: table<string, any>?, begun?: boolean) begun, if it was cancelled after its first field
function M.ask(question, values, live, done)
  local answers = {}
  ---@param index integer
  local function step(index)
    local field = question.fields[index]
    if not field then
      return done(answers)
    end
    field = vim.tbl_extend("force", field, { default = values[field.key] })
    local last_input = math.max(vim.fn.histnr("input"), 0)
    asker_of(question, field)(field, prompt_for(question, field), function(value)
      -- A plugin may ask for a secret, and Neovim would write its history to the ShaDa file.
      if question.plugin then
        for entry = vim.fn.histnr("input"), last_input + 1, -1 do
          vim.fn.histdel("input", entry)
        end
      end
      vim.cmd.redraw() -- The built-in prompts would pile up.
      if value ~= nil then
        answers[field.key] = value
        if not field.secret then
          values[field.key] = value
        end
      end
      if value == nil or not live() then
        return done(nil, index > 1)
      end
      step(index + 1)
    end, live)
  end
  step(1)
end

return M
