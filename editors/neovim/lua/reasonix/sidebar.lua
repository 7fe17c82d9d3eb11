--- The chat's two windows. The prompt has a buffer of its own, so an answer that is streaming
--- never touches what the user types, their cursor or their undo history.
local api = vim.api
local chatkeys = require("reasonix.chatkeys")
local drafts = require("reasonix.drafts")
local pages = require("reasonix.page")
local ui = require("reasonix.ui")
local M = {}

local page = pages.new()

---@return integer buf
local function transcript_buffer()
  local write = { "write a prompt", M.write }
  local keys = vim.tbl_extend("force", chatkeys.all(), { i = write, a = write, o = write, A = write })
  keys["<CR>"] = {
    "go to this file's change, or open or close this fold",
    function()
      local action = page.actions[vim.fn.line(".")]
      if action then
        return action()
      end
      vim.cmd("silent! normal! za")
    end,
  }
  return (ui.buffer("chat", "reasonix-chat", keys))
end

---@param steer boolean
---@return fun()
local function sender(steer)
  return function()
    require("reasonix.chat").send(steer)
  end
end

--- Makes an arrow key recall prompts where it has no line to go to.
---@param buf integer
---@param key string
---@param step -1|1
local function map_recall(buf, key, step)
  vim.keymap.set({ "n", "i" }, key, function()
    local edge = vim.fn.pumvisible() == 0 and vim.fn.line(".") == (step < 0 and 1 or vim.fn.line("$"))
    if not edge then
      api.nvim_feedkeys((vim.v.count > 0 and vim.v.count or "") .. vim.keycode(key), "ni", false)
    elseif drafts.recall(buf, step) then
      local line = step < 0 and 1 or vim.fn.line("$") -- The next press goes on at once.
      api.nvim_win_set_cursor(0, { line, #vim.fn.getline(line) })
    end
  end, { buffer = buf, desc = step < 0 and "earlier prompt" or "later prompt" })
end

---@return integer buf
function M.prompt_buffer()
  local keys = vim.tbl_extend("force", chatkeys.all(), { ["<CR>"] = { "send", sender(false) } })
  local buf, new = ui.buffer("prompt", "reasonix-prompt", keys)
  if new then
    vim.bo[buf].modifiable = true
    vim.keymap.set({ "n", "i" }, "<C-s>", sender(false), { buffer = buf, desc = "send" })
    vim.keymap.set({ "n", "i" }, "<C-t>", sender(true), { buffer = buf, desc = "send into the running turn" })
    map_recall(buf, "<Up>", -1)
    map_recall(buf, "<Down>", 1)
    drafts.keep(buf)
    require("reasonix.mentions").attach(buf)
  end
  return buf
end

---@param win integer
---@param follow boolean
local function fold_and_scroll(win, follow)
  api.nvim_win_call(win, function()
    for _, fold in ipairs(vim.wo.foldmethod == "manual" and page.folds or {}) do
      if vim.fn.foldlevel(fold[1]) == 0 then
        vim.cmd.fold({ range = fold })
      end
    end
    if follow then
      api.nvim_win_set_cursor(win, { api.nvim_buf_line_count(0), 0 })
      vim.fn.winline() -- scrolls to the cursor
    end
  end)
end

--- Shows a page. A window follows it only if its cursor was on the last line.
---@param new reasonix.Page
---@param restart? boolean it is another conversation, or the user has just asked: follow it anyway
function M.draw(new, restart)
  page = new
  local buf, follows = transcript_buffer(), {}
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    local selecting = win == api.nvim_get_current_win() and api.nvim_get_mode().mode ~= "n"
    follows[win] = restart or not selecting and api.nvim_win_get_cursor(win)[1] == api.nvim_buf_line_count(buf)
  end
  pages.paint(page, buf)
  for win, follow in pairs(follows) do
    fold_and_scroll(win, follow)
  end
end

--- Scrolls to the approval or proposal that waits, if it is off screen.
---@return boolean scrolled
function M.reveal_decision()
  local win, line = ui.window("chat"), page.decision
  if not win or not line or line >= vim.fn.line("w0", win) and line <= vim.fn.line("w$", win) then
    return false
  end
  api.nvim_win_set_cursor(win, { line, 0 })
  return true
end

--- Empties the transcript, and so drops its folds.
function M.clear()
  M.draw(pages.new(), true)
end

--- Closes both windows when one of them closes.
---@param wins integer[]
local function pair(wins)
  api.nvim_create_autocmd("WinClosed", {
    pattern = vim.tbl_map(tostring, wins),
    once = true,
    callback = vim.schedule_wrap(function()
      for _, win in ipairs(wins) do
        if api.nvim_win_is_valid(win) and vim.bo[api.nvim_win_get_buf(win)].filetype:find("^reasonix%-") then
          pcall(api.nvim_win_close, win, false) -- The last window stays.
        end
      end
    end),
  })
end

--- Opens the windows that this tab page lacks, and leaves the cursor where it is.
function M.open()
  local top, bottom = ui.window("chat"), ui.window("prompt")
  if top and bottom then
    return
  end
  if not top then
    local width = math.min(80, math.floor(vim.o.columns * 0.45))
    top = ui.split(transcript_buffer(), { split = "right", win = -1, width = width })
    local options = vim.wo[top][0]
    options.foldtext, options.foldenable, options.foldlevel, options.fillchars = "", true, 0, "fold: ,eob: "
    options.winhighlight = "Folded:Normal"
    options.winbar = "%{%v:lua.require'reasonix.winbars'.transcript()%}"
  end
  if not bottom then
    bottom = ui.split(M.prompt_buffer(), { split = "below", win = top, height = 4 })
    vim.wo[bottom][0].winbar = "%{%v:lua.require'reasonix.winbars'.prompt()%}"
    vim.wo[bottom][0].fillchars = "eob: "
  end
  pair({ top, bottom })
  require("reasonix.chat").draw(true) -- to fit the window
end

--- Puts the user in the prompt, ready to type.
function M.write()
  M.open()
  api.nvim_set_current_win(assert(ui.window("prompt")))
  vim.cmd.startinsert({ bang = true })
end

function M.close()
  ui.close("prompt")
  ui.close("chat")
end

return M
