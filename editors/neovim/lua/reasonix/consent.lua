--- A yes-or-no question with a long text, such as a plugin's trust notice. It has a window that can
--- be scrolled, since a picker would cut the text short.
local api = vim.api
local approvals = require("reasonix.approvals")
local controls = require("reasonix.controls")
local ui = require("reasonix.ui")
local M = {}

local window ---@type integer?

--- Closes the window, which dismisses its question.
function M.close()
  if window and api.nvim_win_is_valid(window) then
    api.nvim_win_close(window, true)
  end
end

---@param buf integer
---@param title string
---@return integer win
local function open(buf, title)
  local width = math.max(1, math.min(vim.o.columns - 4, 90))
  local win = api.nvim_open_win(buf, true, {
    relative = "editor",
    row = 1,
    col = math.floor((vim.o.columns - width) / 2) - 1,
    width = width,
    height = 1,
    style = "minimal",
    border = "single",
    title = " " .. ui.one_line(title) .. " ",
    footer = " ga yes · q no ",
  })
  vim.wo[win].wrap, vim.wo[win].linebreak, vim.wo[win].breakindent, vim.wo[win].smoothscroll = true, true, true, true
  -- A long value wraps under itself, past its label.
  vim.bo[buf].formatlistpat, vim.wo[win].breakindentopt = [[^  .\{14}]], "list:-1"
  vim.wo[win].winbar, vim.wo[win].foldenable = "", false
  api.nvim_win_set_height(win, math.min(api.nvim_win_text_height(win, {}).all, math.max(1, vim.o.lines - 5)))
  api.nvim_win_set_cursor(win, { 1, 0 })
  return win
end

---@param question reasonix.wire.Question
---@param done fun(agreed: boolean?) with nil if the window is closed
function M.ask(question, done)
  local lines, agreed = ui.lines(approvals.visible(question.message or "")), nil
  local buf = ui.buffer("consent", "reasonix-consent", { q = { "no", M.close } })
  ui.fill(buf, lines)
  window = open(buf, question.title or "")
  controls.show("consent", question.questionId .. " " .. window)
  vim.keymap.set("n", "ga", function()
    controls.press("consent", function()
      if vim.fn.line("w$") < #lines then -- A key decides only on what the user has seen.
        return vim.cmd("normal! " .. vim.keycode("<C-f>"))
      end
      agreed = true
      M.close()
    end)
  end, { buffer = buf, nowait = true, desc = "yes" })
  api.nvim_create_autocmd("WinClosed", {
    pattern = tostring(window),
    once = true,
    callback = vim.schedule_wrap(function()
      done(agreed)
    end),
  })
end

return M
