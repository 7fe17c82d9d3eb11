-- Drives the server with nothing but Neovim's own LSP client, in the sample
-- project. The script's arguments are the server's command line.

local function wait(what, condition)
  assert(vim.wait(20000, condition, 5), "waited in vain for " .. what)
end

local function has(text, part)
  return text:find(part, 1, true) ~= nil
end

local messages = {}
local function wait_message(part)
  wait("a message with " .. part, function()
    return has(table.concat(messages, "\n"), part)
  end)
end

local function wait_shown(part)
  wait("a window with " .. part, function()
    vim.cmd("checktime")
    return has(table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n"), part)
  end)
end

local function pick(title)
  local picked = false
  vim.ui.select = function(items, _, choose)
    for _, item in ipairs(items) do
      if has(item.action.title, title) then
        picked = true
        return choose(item)
      end
    end
  end
  vim.lsp.buf.code_action()
  wait("the code action " .. title, function()
    return picked
  end)
end

vim.lsp.config("reasonix", {
  cmd = vim.list_slice(_G.arg),
  root_dir = vim.fn.getcwd(),
  handlers = {
    ["window/showMessage"] = function(err, params, ctx)
      table.insert(messages, params.message)
      return vim.lsp.handlers["window/showMessage"](err, params, ctx)
    end,
  },
})
vim.lsp.enable("reasonix")
vim.cmd("filetype on")
vim.cmd.edit("forecast.js")
local source = vim.api.nvim_get_current_buf()
wait_message("TODOs")
local client = assert(vim.lsp.get_clients({ name = "reasonix" })[1])

pick("Rescan")
wait_message("3 TODOs in 2 files")
pick("Open")
wait_shown("units.js:1")

vim.api.nvim_set_current_buf(source)
vim.api.nvim_buf_set_lines(source, 1, 1, false, { "// 😀 unsaved" })
vim.api.nvim_buf_set_text(source, 1, #"// 😀 ", 1, #"// 😀 ", { "typed and " })
client:exec_cmd({
  title = "Ask",
  command = "reasonix-ls.ask",
  arguments = { { prompt = "What is wrong?", uri = vim.uri_from_bufnr(source) } },
}, { bufnr = source })
wait_shown("The city is not escaped.")

client:stop()
wait("the server to exit", function()
  return vim.lsp.get_client_by_id(client.id) == nil
end)
io.stdout:write("reached the end\n")
