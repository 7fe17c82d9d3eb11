--- Nothing that the user typed is lost to a failure, a reload or a restart.
---
--- This keeps prompts, edit instructions, reasons and forms' answers until they have done their work.
local api = vim.api
local M = {}

local prompts = {} ---@type string[] oldest first
local browsing ---@type { at: integer, texts: table<integer, string> }? with what was typed at each place
local unanswered = {} ---@type string[] prompts that were sent, and whose turns have not ended
local forms = {} ---@type table<string, table<string, any>>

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

--- Keeps the prompt buffer's unsent text when the buffer or Neovim goes, for the next one in this directory.
---@param buf integer a new prompt buffer
function M.keep(buf)
  local folder = vim.fs.joinpath(vim.fn.stdpath("state") --[[@as string]], "reasonix")
  local file = vim.fs.joinpath(folder, "draft-" .. vim.fn.sha256(vim.fn.getcwd(-1, -1)):sub(1, 16))
  if vim.fn.filereadable(file) == 1 then
    put(buf, vim.trim(table.concat(vim.fn.readfile(file), "\n")))
    vim.fn.delete(file)
  end
  api.nvim_create_autocmd("BufUnload", {
    buffer = buf,
    once = true,
    callback = function()
      local texts = vim.v.exiting ~= vim.NIL and in_memory() or {}
      vim.list_extend(texts, { vim.trim(take_aside() .. "\n\n" .. M.text(buf)) })
      local text = vim.trim(table.concat(texts, "\n\n"))
      if text ~= "" then
        vim.fn.mkdir(folder, "p", "0700")
        vim.fn.writefile(vim.split(text .. "\n", "\n"), file, "a") -- Another Neovim may have left one.
      end
    end,
  })
end

--- The answers given so far to a form, by field. They are held in memory only.
---@param id string
---@return table<string, any>
function M.answers(id)
  forms[id] = forms[id] or {}
  return forms[id]
end

---@param id string of a form that was taken or dismissed
function M.forget_answers(id)
  forms[id] = nil
end

return M
