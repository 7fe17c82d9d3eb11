-- What the user in the Neovim plugin's tests has set: a status line and some keys.
vim.o.statusline = "%t %m <%{%v:lua.require'reasonix'.statusline()%}>%=%P"
vim.o.modeline = true -- It is off for root.
vim.opt.shortmess:append("F")
vim.keymap.set("i", "<F1>", "<Plug>(reasonix-suggest)")
vim.keymap.set("i", "<F2>", "<Plug>(reasonix-take-word)")
vim.keymap.set("i", "<F3>", "<Plug>(reasonix-take-line)")
vim.keymap.set("i", "<Tab>", function()
  return require("reasonix").has_suggestion() and "<Plug>(reasonix-take)" or "<Tab>"
end, { expr = true })
vim.keymap.set({ "n", "x" }, "<F5>", "<Plug>(reasonix-edit)")
