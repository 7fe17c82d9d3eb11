--- The keys that a code buffer has while a change to it waits. A key that the user has mapped stays theirs.
local api = vim.api
local controls = require("reasonix.controls")
local M = {}

local keys = {
  accept = "ga",
  reject = "gr",
  ["accept-all"] = "gA",
  ["reject-because"] = "gR",
  ["accept-hunk"] = "do",
  ["reject-hunk"] = "dx",
  correct = "gC",
  next = "]c",
  previous = "[c",
}

--- Those that Neovim's diff mode uses.
local diff_mode_keys = { ["do"] = true, ["]c"] = true, ["[c"] = true }

local lent = {} ---@type table<integer, { keys: string[] }> by buffer

---@param buf integer
---@param key string
---@return string? rhs
local function mapping(buf, key)
  return api.nvim_buf_call(buf, function()
    local rhs = vim.fn.maparg(key, "n")
    return rhs ~= "" and rhs or nil
  end)
end

---@param name string
---@return string
local function plug(name)
  return ("<Plug>(reasonix-%s)"):format(name)
end

--- The keys, for a buffer of the plugin's own.
---@return table<string, [string, function]>
function M.all()
  local maps = {}
  for name, key in pairs(keys) do
    maps[key] = {
      name,
      function()
        require("reasonix.decisions").key(name)
      end,
    }
  end
  return maps
end

--- Maps the keys that are free. None has <nowait>, so Neovim's gra and grr still work.
---@param buf integer
function M.lend(buf)
  local loan = { keys = lent[buf] and lent[buf].keys or {} }
  for name, key in pairs(keys) do
    if not mapping(buf, key) and not (diff_mode_keys[key] and vim.wo.diff) then
      vim.keymap.set("n", key, plug(name), { buffer = buf, desc = "Reasonix " .. name })
      table.insert(loan.keys, key)
    end
  end
  lent[buf] = loan
end

--- Names the keys for a proposal, or the command where the user has mapped a key.
---@param buf integer
---@param proposal reasonix.wire.Proposal
---@return reasonix.Key[]
function M.hints(buf, proposal)
  local names = { "accept", "reject", "next", "correct" }
  vim.list_extend(names, #(proposal.hunks or {}) > 1 and { "accept-hunk", "reject-hunk" } or {})
  vim.list_extend(names, proposal.setSize > 1 and { "accept-all" } or {})
  return vim.tbl_map(function(name)
    return { key = mapping(buf, keys[name]) == plug(name) and keys[name] or ":Reasonix", label = (name:gsub("-", " ")) }
  end, names)
end

--- Takes the keys back from the buffers that no longer need them, once a second press can no longer be
--- on its way. Left to Neovim, a second gr would overwrite a character.
---@param needed fun(buf: integer): any
function M.take_back_unless(needed)
  for buf, old in pairs(lent) do
    local loan = { keys = old.keys } -- A new table, so that an earlier timer does nothing.
    lent[buf] = loan
    vim.defer_fn(function()
      if lent[buf] ~= loan or needed(buf) then
        return
      end
      lent[buf] = nil
      for _, key in ipairs(api.nvim_buf_is_loaded(buf) and loan.keys or {}) do
        if vim.startswith(mapping(buf, key) or "", "<Plug>(reasonix-") then
          pcall(vim.keymap.del, "n", key, { buffer = buf })
        end
      end
    end, 2 * controls.REACTION_MS + vim.o.timeoutlen)
  end
end

return M
