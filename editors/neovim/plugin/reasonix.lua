if vim.g.loaded_reasonix then
  return
end
vim.g.loaded_reasonix = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("Reasonix needs Neovim 0.11 or later", vim.log.levels.ERROR)
  return
end

vim.api.nvim_create_user_command("Reasonix", function(call)
  require("reasonix.commands").run(call)
end, {
  nargs = "*",
  range = true,
  bang = true,
  desc = "Ask, chat and edit with reasonix-ls",
  complete = function(word, line, column)
    return require("reasonix.commands").complete(word, line:sub(1, column))
  end,
})

for _, name in ipairs({ "ask", "attach", "chat", "edit", "answer", "stop", "panels", "actions" }) do
  local keys, opts = ("<Plug>(reasonix-%s)"):format(name), { silent = true, desc = "Reasonix " .. name }
  vim.keymap.set("n", keys, ("<Cmd>Reasonix %s<CR>"):format(name), opts)
  vim.keymap.set("x", keys, (":Reasonix %s<CR>"):format(name), opts)
end

for _, name in ipairs({
  "accept",
  "accept-hunk",
  "accept-all",
  "accept-rest",
  "reject",
  "reject-hunk",
  "reject-all",
  "reject-because",
  "correct",
  "next",
  "previous",
}) do
  local keys = ('<Cmd>lua require("reasonix.decisions").key("%s")<CR>'):format(name)
  vim.keymap.set({ "n", "x" }, ("<Plug>(reasonix-%s)"):format(name), keys, { desc = "Reasonix " .. name })
end

for name, call in pairs({
  suggest = "suggest()",
  take = 'take("all")',
  ["take-word"] = 'take("word")',
  ["take-line"] = 'take("line")',
  dismiss = "dismiss()",
}) do
  local keys = ('<Cmd>lua require("reasonix.ghost").%s<CR>'):format(call)
  vim.keymap.set("i", ("<Plug>(reasonix-%s)"):format(name), keys, { desc = "Reasonix ghost text: " .. name })
end

for _, name in ipairs({ "suggest", "take", "reject" }) do
  local keys = ('<Cmd>lua require("reasonix.nextedit").%s()<CR>'):format(name)
  vim.keymap.set(
    { "n", "i" },
    ("<Plug>(reasonix-%s-edit)"):format(name),
    keys,
    { desc = "Reasonix next edit: " .. name }
  )
end

--- Waits for the file type, and for the rest of the user's config.
---@param buf integer
local function auto_attach(buf)
  vim.schedule(function()
    if vim.api.nvim_buf_is_loaded(buf) and vim.bo[buf].buftype == "" then
      require("reasonix.client").auto_attach(buf)
    end
  end)
end

local group = vim.api.nvim_create_augroup("reasonix", {})
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "BufWritePost" }, {
  group = group,
  callback = function(event)
    if event.match == vim.api.nvim_buf_get_name(event.buf) or event.event ~= "BufWritePost" then -- not a copy
      require("reasonix.disk").remember(event.buf)
    end
  end,
})
vim.api.nvim_create_autocmd("BufEnter", {
  group = group,
  callback = function(event)
    if vim.b[event.buf].reasonix_unseen and vim.fn.win_gettype() ~= "autocmd" then
      vim.b[event.buf].reasonix_unseen = nil
      auto_attach(event.buf)
    end
  end,
})
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "BufFilePost", "BufWritePost", "FileType", "InsertEnter" }, {
  group = group,
  callback = function(event)
    auto_attach(event.buf)
  end,
})

-- A plugin manager may load this after files were opened.
for _, buf in ipairs(vim.api.nvim_list_bufs()) do
  if vim.api.nvim_buf_get_name(buf) ~= "" then
    require("reasonix.disk").remember(buf)
    auto_attach(buf)
  end
end
