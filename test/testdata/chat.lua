-- Chats with Neovim's own LSP client, typing the next prompt all the while, and
-- prints the chat. The script's arguments are the server's command line.

vim.cmd("filetype on")
vim.lsp.config("reasonix", { cmd = vim.list_slice(_G.arg), root_dir = vim.fn.getcwd() })
vim.lsp.enable("reasonix")
vim.cmd.edit("a.txt")
vim.api.nvim_set_current_line("text") -- under -l, showDocument fails with the cursor on an empty line

local function wait(condition)
  assert(vim.wait(20000, condition, 5))
end

local function attached()
  return vim.lsp.get_clients({ bufnr = 0 })[1]
end

local function run(name)
  local params, buffer = { command = "reasonix-ls." .. name }, vim.api.nvim_get_current_buf()
  local reply = assert(attached():request_sync("workspace/executeCommand", params, 20000, buffer))
  assert(not reply.err, vim.inspect(reply.err))
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

wait(attached)
run("chat")
wait(function()
  return attached() and vim.bo.filetype == "markdown"
end)
vim.api.nvim_buf_set_lines(0, -2, -1, false, { "first line", "  second line" })
run("send")
for _ = 1, 20 do
  vim.api.nvim_buf_set_text(0, -1, -1, -1, -1, { "z" })
  vim.wait(20)
end
wait(function()
  return text():find("tokens in", 1, true) ~= nil
end)
io.write(text(), "\nreached the end\n")
attached():stop()
