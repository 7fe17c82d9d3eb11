--- The queue of questions. One is asked at a time, and never while the user is typing.
local api = vim.api
local documents = require("reasonix.documents")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

---@class reasonix.Waiting
---@field question reasonix.Question
---@field reply fun(values: table<string, any>?)
---@field quiet boolean it waits for the user to come to it

local queue = {} ---@type reasonix.Waiting[]
local asking ---@type reasonix.Waiting?

---@param id string
---@return reasonix.Waiting?
local function find(id)
  return vim.iter(queue):find(function(entry)
    return entry.question.questionId == id
  end)
end

---@param uris string[]
local function save(uris)
  for _, uri in ipairs(uris) do
    local buf = documents.buffer(uri)
    local failure = buf and require("reasonix.disk").save(buf)
    if failure then
      ui.warn(("%s was not saved: %s"):format(vim.fs.basename(vim.uri_decode(uri)), failure))
    end
  end
end

--- Answers a question, or dismisses it if there are no values.
---@param id string
---@param values? table<string, any>
function M.settle(id, values)
  local entry = find(id)
  if not entry then
    return
  end
  queue = vim.tbl_filter(function(other)
    return other ~= entry
  end, queue)
  entry.reply(values)
  if entry.question.approval and values and values.value == "Save and run" then
    save(entry.question.approval.unsaved) -- after the reply, or the save would withdraw the question
  end
  status.changed()
end

local advance ---@type fun()

---@param entry reasonix.Waiting
local function ask(entry)
  local id = entry.question.questionId
  local function live()
    return find(id) == entry
  end
  asking = entry
  if entry.question.approval then -- A picker may cut its prompt short.
    ui.view("approval", ui.fenced(entry.question.message))
    vim.cmd.redraw()
  end
  require("reasonix.form").ask(entry.question, live, function(values)
    asking = asking ~= entry and asking or nil
    ui.close("approval")
    if live() then
      M.settle(id, values)
    else
      vim.schedule(function()
        ui.notify("the question was withdrawn")
      end)
    end
    vim.schedule(advance)
  end)
end

function advance()
  local entry = vim.iter(queue):find(function(candidate)
    return not candidate.quiet
  end)
  if asking or not entry then
    return
  elseif api.nvim_get_mode().mode ~= "n" then
    api.nvim_create_autocmd("ModeChanged", {
      group = api.nvim_create_augroup("reasonix.questions", {}),
      pattern = "*:n",
      once = true,
      callback = vim.schedule_wrap(advance),
    })
  elseif entry.question.optional or entry.question.approval then
    -- A prompt that appears unasked could be answered by keys meant for the buffer.
    entry.quiet = true
    ui.notify((entry.question.optional and "an offer" or "a tool call") .. " is waiting; see :Reasonix answer")
    advance()
  else
    ask(entry)
  end
end

---@param question reasonix.Question
---@param shown boolean whether the chat already shows it
---@param reply fun(values: table<string, any>?) called once, and never before add returns
function M.add(question, shown, reply)
  table.insert(queue, { question = question, reply = reply, quiet = shown })
  status.changed()
  vim.schedule(advance)
end

---@return reasonix.Question?
function M.first()
  return queue[1] and queue[1].question
end

--- Asks the oldest question now.
function M.answer()
  if not queue[1] then
    return ui.notify("no question is waiting")
  end
  ask(queue[1])
end

---@param id string
function M.withdraw(id)
  local open = asking and asking == find(id)
  M.settle(id)
  if open then
    asking = nil
    -- Only the built-in prompts can be closed. A late answer to another picker is dropped.
    if vim.fn.getcmdtype() == "@" or vim.fn.getcmdtype() == "-" then
      api.nvim_input("<Esc>")
    else
      vim.schedule(advance)
    end
  end
end

function M.reset()
  while queue[1] do
    M.withdraw(queue[1].question.questionId)
  end
end

return M
