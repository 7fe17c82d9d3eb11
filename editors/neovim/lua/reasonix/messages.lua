--- Messages to the user. One that the command line can't hold is also shown in a corner for a while.
local api = vim.api
local focus = require("reasonix.focus")
local M = {}

local READING_MS, MS_PER_CHARACTER, MAX_MS = 3000, 40, 20000
local MIN_WIDTH = 30

local corner ---@type integer? window

---@param win? integer
local function close(win)
  focus.arrange(function()
    if win and api.nvim_win_is_valid(win) then
      api.nvim_win_close(win, true)
    end
  end)
end

--- Where the corner's right edge is: before the chat's prompt, which it would hide, if there is room.
---@return integer column
local function right_edge()
  local prompt = require("reasonix.ui").window("prompt")
  local before = prompt and api.nvim_win_get_position(prompt)[2] or 0
  return before >= MIN_WIDTH and before or vim.o.columns
end

---@param text string
local function show_in_corner(text)
  close(corner)
  local buf, length = api.nvim_create_buf(false, true), vim.fn.strdisplaywidth(text)
  vim.bo[buf].bufhidden, vim.bo[buf].modeline = "wipe", false
  api.nvim_buf_set_lines(buf, 0, -1, false, { text })
  local edge = right_edge()
  local win = api.nvim_open_win(buf, false, {
    relative = "editor",
    anchor = "SE",
    row = vim.o.lines - vim.o.cmdheight - 1,
    col = edge,
    width = math.max(1, math.min(length, edge - 2, 78)),
    height = 1,
    style = "minimal",
    border = "single",
    focusable = false,
    noautocmd = true,
  })
  vim.wo[win].wrap, vim.wo[win].linebreak = true, true
  api.nvim_win_set_height(win, math.min(api.nvim_win_text_height(win, {}).all, math.ceil(vim.o.lines / 2)))
  corner = win
  vim.defer_fn(function()
    close(win)
  end, math.min(READING_MS + MS_PER_CHARACTER * length, MAX_MS))
end

---@param text string one line
---@param level integer
function M.show(text, level)
  focus.print(function()
    local neovims_own = debug.getinfo(vim.notify, "S").source:find("vim[/\\]_") ~= nil
    local too_long = vim.fn.strdisplaywidth(text) > vim.v.echospace
    local unreadable = too_long or api.nvim_get_mode().mode ~= "n"
    vim.notify(text, level)
    if neovims_own and unreadable then
      if too_long then -- Neovim may leave "Press ENTER" on the command line, though it does not wait.
        vim.cmd("redraw | echo ''")
      end
      focus.arrange(function()
        show_in_corner(text)
      end)
    end
  end)
end

return M
