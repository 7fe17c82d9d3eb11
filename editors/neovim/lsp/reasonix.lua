-- Override with vim.lsp.config('reasonix', { … }); see :help reasonix-config.

---@type vim.lsp.Config
return {
  cmd = { "reasonix-ls" },
  root_markers = { ".git", ".hg", ".jj" },
  -- The plugin starts the one client itself, so vim.lsp.enable() must not start another.
  root_dir = function(buf)
    require("reasonix.client").auto_attach(buf)
  end,
  -- For a user who replaces root_dir. The plugin stops a client that was started before its own.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
}
