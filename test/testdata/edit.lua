-- Edits a.txt from its second line on with Neovim's own LSP client, accepts,
-- and saves. The script's arguments are the server's command line.

vim.cmd.edit("a.txt")
vim.bo.fixendofline = false
local source = vim.api.nvim_get_current_buf()
local id = assert(vim.lsp.start({ name = "reasonix", cmd = vim.list_slice(_G.arg), root_dir = vim.fn.getcwd() }))
local client = assert(vim.lsp.get_client_by_id(id))
assert(vim.wait(20000, function()
  return client.initialized
end, 5))

local function run(name, argument)
  local params = { command = "reasonix-ls." .. name, arguments = { argument } }
  local reply = assert(client:request_sync("workspace/executeCommand", params, 20000, source))
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end

local function lines()
  return vim.api.nvim_buf_get_lines(source, 0, -1, false)
end

local before = lines()
local result = run("edit", {
  instruction = "improve it",
  uri = vim.uri_from_bufnr(source),
  range = { start = { line = 1, character = 0 }, ["end"] = { line = #before, character = 0 } },
  wait = true,
})
assert(vim.deep_equal(lines(), before), "the buffer changed before the review")
run("accept", { proposalId = result.proposalId })

vim.api.nvim_buf_call(source, function()
  vim.cmd("silent write")
  vim.cmd("silent undo")
end)
assert(vim.deep_equal(lines(), before), "one undo did not take the edit back")

client:stop()
assert(vim.wait(20000, function()
  return vim.lsp.get_client_by_id(id) == nil
end, 5))
io.stdout:write("reached the end\n")
