--- The keys that a code buffer has while a change to it waits. A key that the user has mapped stays theirs.
local api = vim.api
local controls = require("reasonix.controls")
local M = {}

local keys = { { "ga", "accept" }, { "gr", "reject" }, { "]c", "next" }, { "[c", "previous" } }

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

--- Maps the keys that are free. None has <nowait>, so Neovim's gra and grr still work.
---@param buf integer
---@return string hint that names them
function M.lend(buf)
  local loan, hints = { keys = lent[buf] and lent[buf].keys or {} }, {}
  for _, pair in ipairs(keys) do
    local key, name = unpack(pair)
    local plug, in_diff = ("<Plug>(reasonix-%s)"):format(name), key:find("c$") and vim.wo.diff
    if not mapping(buf, key) and not in_diff then
      vim.keymap.set("n", key, plug, { buffer = buf, desc = "Reasonix " .. name })
      table.insert(loan.keys, key)
    end
    if name ~= "previous" then
      table.insert(hints, (mapping(buf, key) == plug and key or ":Reasonix") .. " " .. name)
    end
  end
  lent[buf] = loan
  return table.concat(hints, " · ")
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
