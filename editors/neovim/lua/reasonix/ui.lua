--- Messages, scratch buffers and windows. Outside text is made harmless here.
local api = vim.api
local focus = require("reasonix.focus")
local M = {}

---@param text? string
---@return string
function M.one_line(text)
  return vim.trim(((text or ""):gsub("%c+", " ")))
end

--- Makes text literal in 'statusline' and 'winbar'.
---@param text string
---@return string
function M.literal(text)
  return (M.one_line(text):gsub("%%", "%%%%"))
end

---@param text? string
---@return string[]
function M.lines(text)
  return vim.split(text or "", "\r?\n")
end

--- A path as it is typed on the command line, where completion puts a backslash before a space.
---@param text string
---@return string
function M.path(text)
  return vim.fn.has("win32") == 1 and text or (text:gsub("\\(.)", "%1"))
end

--- Puts text in a code fence that nothing in it can close.
---@param text string
---@return string[]
function M.fenced(text)
  local fence = "```"
  while text:find(fence, 1, true) do
    fence = fence .. "`"
  end
  return M.lines(("%s\n%s\n%s"):format(fence, (text:gsub("\n$", "")), fence))
end

---@param text string
---@param level? integer
function M.notify(text, level)
  require("reasonix.messages").show("Reasonix: " .. M.one_line(text), level or vim.log.levels.INFO)
end

---@param text string
function M.warn(text)
  M.notify(text, vim.log.levels.WARN)
end

--- Lets the user pick from a list that came from the server, if they are still waiting for it.
---@generic T
---@param prompt string
---@param items T[]
---@param label fun(item: T): string
---@param picked fun(item: T)
function M.pick(prompt, items, label, picked)
  local function format_item(item)
    return M.one_line(label(item))
  end
  local opened = focus.take(function()
    vim.ui.select(items, { prompt = prompt, kind = "reasonix", format_item = format_item }, function(item)
      vim.cmd.redraw() -- The built-in list would wait for Enter.
      if item then
        picked(item)
      end
    end)
  end)
  if not opened then
    M.notify("the list came too late to open by itself; ask for it again")
  end
end

vim.treesitter.language.register("markdown", { "reasonix-chat", "reasonix-panels", "reasonix-view" })

--- Returns the scratch buffer of that name, which is made with its keys if need be.
---@param name string
---@param filetype string
---@param keys? table<string, [string, function]> Normal mode keys, each with a description
---@return integer buf
---@return boolean new
function M.buffer(name, filetype, keys)
  local buf = M.find(name)
  if buf and api.nvim_buf_is_loaded(buf) then
    return buf, false
  elseif buf then
    api.nvim_buf_delete(buf, { force = true }) -- :bdelete took its options and keys.
  end
  buf = api.nvim_create_buf(false, true)
  api.nvim_buf_set_name(buf, "reasonix://" .. name)
  vim.bo[buf].modeline = false
  vim.bo[buf].modifiable = false
  vim.keymap.set("n", "q", function()
    M.close(name)
  end, { buffer = buf, nowait = true, desc = "close" })
  for key, map in pairs(keys or {}) do
    vim.keymap.set("n", key, map[2], { buffer = buf, nowait = true, desc = map[1] })
  end
  vim.bo[buf].filetype = filetype
  if vim.treesitter.language.get_lang(filetype) == "markdown" then
    vim.treesitter.start(buf)
  end
  return buf, true
end

---@param name string
---@return integer? buf
function M.find(name)
  local buf = vim.fn.bufnr("^reasonix://" .. name .. "$")
  return buf > 0 and buf or nil
end

--- The window of this tab page that shows the named scratch buffer.
---@param name string
---@return integer? win
function M.window(name)
  local win = vim.fn.bufwinid(M.find(name) or -1)
  return win > 0 and win or nil
end

---@param name string
function M.close(name)
  for _, win in ipairs(vim.fn.win_findbuf(M.find(name) or -1)) do
    local back = win == api.nvim_get_current_win() and M.code_window()
    pcall(api.nvim_win_close, win, false) -- The last window stays.
    if back then
      api.nvim_set_current_win(back)
    end
  end
end

--- Opens a split with no gutter, without entering it.
---@param buf integer
---@param config vim.api.keyset.win_config
---@return integer win
function M.split(buf, config)
  local win = api.nvim_open_win(buf, false, config)
  for option, value in pairs({
    number = false,
    relativenumber = false,
    signcolumn = "no",
    foldcolumn = "0",
    statuscolumn = "",
    colorcolumn = "",
    winbar = "",
    foldmethod = "manual",
    conceallevel = 0,
    spell = false,
    list = false,
    diff = false,
    scrollbind = false,
    cursorbind = false,
    wrap = true,
    linebreak = true,
    breakindent = true,
    smoothscroll = true,
    scrolloff = 0,
    winfixheight = config.height ~= nil,
    winfixwidth = config.width ~= nil,
  }) do
    vim.wo[win][0][option] = value
  end
  return win
end

--- Rewrites only the lines that differ, so that cursors, folds and views stay put.
---@param buf integer
---@param lines string[]
function M.fill(buf, lines)
  local old = api.nvim_buf_get_lines(buf, 0, -1, false)
  local head, tail, shorter = 0, 0, math.min(#old, #lines)
  while head < shorter and old[head + 1] == lines[head + 1] do
    head = head + 1
  end
  while head + tail < shorter and old[#old - tail] == lines[#lines - tail] do
    tail = tail + 1
  end
  if head == #old and head == #lines then
    return
  end
  vim.bo[buf].undolevels = -1
  vim.bo[buf].modifiable = true
  api.nvim_buf_set_lines(buf, head, #old - tail, false, vim.list_slice(lines, head + 1, #lines - tail))
  vim.bo[buf].modifiable = false
end

--- Shows read-only text in a split, without entering it.
---@param name string
---@param lines string[]
---@param filetype? string
---@return integer win
function M.view(name, lines, filetype)
  local buf = M.buffer(name, filetype or "reasonix-view")
  M.fill(buf, lines)
  local height = math.max(3, math.min(#lines + 1, math.floor(vim.o.lines / 2)))
  return M.window(name) or M.split(buf, { split = "below", win = M.code_window() or -1, height = height })
end

--- Shows read-only text that came from the server, and enters it if the user is waiting for it.
---@param name string
---@param lines string[]
function M.view_reply(name, lines)
  focus.arrange(function()
    local win = M.view(name, lines)
    focus.take(function()
      api.nvim_set_current_win(win)
    end)
  end)
end

--- The window with the code that the user was last in.
---@return integer? win
function M.code_window()
  local wins = { api.nvim_get_current_win(), vim.fn.win_getid(vim.fn.winnr("#")) }
  return vim.iter(vim.list_extend(wins, api.nvim_tabpage_list_wins(0))):find(function(win)
    return win > 0 and vim.bo[api.nvim_win_get_buf(win)].buftype == ""
  end)
end

return M
