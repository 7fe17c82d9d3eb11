--- Nothing that the user typed is lost to a failure, a reload or a restart.
---
--- This keeps prompts, edit instructions, reasons and forms' answers until they have done their work.
--- What can't be kept is named in a message.
local api = vim.api
local ui = require("reasonix.ui")
local M = {}

local prompts = {} ---@type string[] oldest first
local browsing ---@type { at: integer, texts: table<integer, string> }? with what was typed at each place
local unanswered = {} ---@type string[] prompts that were sent, and whose turns have not ended
local forms = {} ---@type table<string, { plugin: string, values: table<string, any> }>

--- The last edit instruction, until its edit has succeeded.
---@type string?
M.instruction = nil

--- The last reason for a rejection, until the server has taken it.
---@type string?
M.reason = nil

---@param buf integer
---@return string
function M.text(buf)
  return table.concat(api.nvim_buf_get_lines(buf, 0, -1, false), "\n")
end

---@param buf integer
---@param text string
local function put(buf, text)
  api.nvim_buf_set_lines(buf, 0, -1, false, vim.split(text, "\n"))
end

--- What was being typed before an earlier prompt was recalled in its place. This ends the browsing.
---@return string
local function take_aside()
  local text = browsing and browsing.at <= #prompts and browsing.texts[#prompts + 1] or ""
  browsing = nil
  return text
end

--- Adds a prompt to those that can be recalled.
---@param prompt string
function M.remember(prompt)
  local aside = take_aside()
  prompts = vim.tbl_filter(function(other)
    return other ~= prompt
  end, prompts)
  vim.list_extend(prompts, aside ~= "" and { aside, prompt } or { prompt })
end

--- Keeps a prompt that was sent, in case Neovim quits before its turn has ended.
---@param prompt string
function M.hold(prompt)
  table.insert(unanswered, prompt)
end

---@param prompt string whose turn has ended
function M.release(prompt)
  for index, other in ipairs(unanswered) do
    if other == prompt then
      table.remove(unanswered, index)
      return
    end
  end
end

--- What would go with Neovim, apart from the prompt buffer.
---@return string[]
local function in_memory()
  return vim.list_extend(vim.list_extend(vim.list_slice(unanswered), { M.instruction }), { M.reason })
end

--- Empties the prompt buffer and returns its text. A draft that was set aside to recall this one comes back.
---@param buf integer
---@return string
function M.take_prompt(buf)
  local prompt = vim.trim(M.text(buf))
  if prompt ~= "" then
    put(buf, take_aside())
  end
  return prompt
end

--- Puts a prompt that came to nothing back in the prompt buffer, unless the user is writing another.
---@param buf integer
---@param prompt string
---@return boolean given else it can be recalled
function M.give_back(buf, prompt)
  local writing = M.text(buf) ~= "" or api.nvim_get_current_buf() == buf and api.nvim_get_mode().mode ~= "n"
  if not writing then
    put(buf, prompt)
  end
  return not writing
end

--- Shows an earlier or later prompt in the prompt buffer. After the latest comes what was being typed.
---@param buf integer
---@param step -1|1
---@return boolean moved
function M.recall(buf, step)
  browsing = browsing or { at = #prompts + 1, texts = {} }
  local to = browsing.at + step
  if to < 1 or to > #prompts + 1 then
    return false
  end
  browsing.texts[browsing.at], browsing.at = M.text(buf), to
  put(buf, browsing.texts[to] or prompts[to])
  return true
end

--- Shows that prompt in the prompt buffer, and sets aside what was being typed.
---@param buf integer
---@param prompt string
function M.recall_prompt(buf, prompt)
  local typed = M.text(buf)
  M.remember(prompt)
  browsing = { at = #prompts, texts = { [#prompts + 1] = typed ~= prompt and typed or "" } }
  put(buf, prompt)
end

--- The file that holds one kind of text for the next Neovim in this directory.
---@param kind string
---@return string
local function file_of(kind)
  local name = kind .. "-" .. vim.fn.sha256(vim.fn.getcwd(-1, -1)):sub(1, 16)
  return vim.fs.joinpath(vim.fn.stdpath("state") --[[@as string]], "reasonix", name)
end

---@param file string
---@param lines string[]
local function store(file, lines)
  vim.fn.mkdir(vim.fs.dirname(file), "p", "0700")
  vim.fn.writefile(lines, file, "a") -- Another Neovim may have left one.
end

--- Reads a file, if it is there, and deletes it.
---@param file string
---@return string[]
local function take_stored(file)
  local lines = vim.fn.filereadable(file) == 1 and vim.fn.readfile(file) or {}
  vim.fn.delete(file)
  return lines
end

--- Keeps the prompt buffer's unsent text when the buffer or Neovim goes, for the next one in this directory.
---@param buf integer a new prompt buffer
function M.keep(buf)
  local file = file_of("draft")
  put(buf, vim.trim(table.concat(take_stored(file), "\n")))
  api.nvim_create_autocmd("BufUnload", {
    buffer = buf,
    once = true,
    callback = function()
      local texts = vim.v.exiting ~= vim.NIL and in_memory() or {}
      vim.list_extend(texts, { vim.trim(take_aside() .. "\n\n" .. M.text(buf)) })
      local text = vim.trim(table.concat(texts, "\n\n"))
      if text ~= "" then
        store(file, vim.split(text .. "\n", "\n"))
      end
    end,
  })
end

--- A form that is asked again has another id, and may have a message about the last try.
---@param question reasonix.wire.Question
---@return string
local function key_of(question)
  local fields = vim.tbl_map(function(field)
    return { field.key, field.label or question.message }
  end, question.fields)
  return vim.inspect({ question.plugin, question.title, fields })
end

--- The answers given so far to a plugin's form, by field. They stay in memory, since any may be a secret.
--- The server's own questions have one field each, so none of them is ever half answered.
---@param question reasonix.wire.Question
---@return table<string, any>
function M.answers(question)
  if not question.plugin then
    return {}
  end
  local key = key_of(question)
  forms[key] = forms[key] or { plugin = question.plugin, values = {} }
  return forms[key].values
end

---@param question reasonix.wire.Question that was taken or dismissed
function M.forget_answers(question)
  forms[key_of(question)] = nil
end

--- Names the forms whose answers went with the last Neovim in this directory, and has the next do the same.
function M.report_lost_answers()
  local file = file_of("lost")
  for _, plugin in ipairs(take_stored(file)) do
    ui.warn(("your answers to %s's form were dropped when Neovim quit"):format(plugin))
  end
  api.nvim_create_autocmd("VimLeavePre", {
    group = api.nvim_create_augroup("reasonix.drafts", {}),
    callback = function()
      for _, form in pairs(forms) do
        if next(form.values) then
          store(file, { form.plugin })
        end
      end
    end,
  })
end

return M
