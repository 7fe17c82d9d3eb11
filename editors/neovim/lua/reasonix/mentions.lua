--- Completes @files and /commands as they are typed in the prompt.
local api = vim.api
local client = require("reasonix.client")
local ui = require("reasonix.ui")
local M = {}

---@return string? word before the cursor, if it can be completed
local function word_here()
  local row, column = unpack(api.nvim_win_get_cursor(0))
  local before = api.nvim_get_current_line():sub(1, column)
  return (" " .. before):match("%s(@%S*)$") or row == 1 and before:match("^/%S*$") or nil
end

---@param buf integer
local function suggest(buf)
  local word, lsp = word_here(), client.get()
  if not word or not lsp or vim.fn.complete_info({ "selected" }).selected >= 0 then
    return
  end
  local params = { text = word, uri = require("reasonix.attachment").near() }
  ---@diagnostic disable-next-line: param-type-mismatch (a method of our own)
  lsp:request("reasonix/suggest", params, function(_, result)
    local typing = api.nvim_get_current_buf() == buf and api.nvim_get_mode().mode:find("^i")
    if not result or not typing or word_here() ~= word then
      return
    end
    local items = vim.tbl_map(function(item)
      return { word = item.insertText, abbr = ui.one_line(item.label), menu = ui.one_line(item.detail), equal = 1 }
    end, result.items)
    vim.fn.complete(vim.fn.col(".") - #word, items)
  end)
end

---@param buf integer
function M.attach(buf)
  vim.bo[buf].completeopt = "menuone,noselect"
  api.nvim_create_autocmd("InsertCharPre", {
    buffer = buf,
    callback = vim.schedule_wrap(function()
      suggest(buf)
    end),
  })
end

return M
