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

-- What the plugin has told the server about documents, such as "didOpen:a.txt".
_G.notified = {}
vim.api.nvim_create_autocmd("LspNotify", {
  callback = function(event)
    local uri = vim.tbl_get(event.data.params or {}, "textDocument", "uri")
    if uri then
      table.insert(_G.notified, vim.fs.basename(event.data.method) .. ":" .. vim.fs.basename(uri))
    end
  end,
})

-- Runs the plugin's handler of a request as Neovim does, and leaves the result in _G.answer.
function _G.request(method, params)
  _G.answer = nil
  vim.schedule(coroutine.wrap(function()
    local ok, result = pcall(vim.lsp.get_clients({ name = "reasonix" })[1].handlers[method], nil, params)
    _G.answer = ok and vim.json.encode(result):gsub("\\/", "/") or result
  end))
  return true
end
