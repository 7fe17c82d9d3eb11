--- What a turn has changed: its diff, its list of files, and taking it back.
local api = vim.api
local client = require("reasonix.client")
local filechange = require("reasonix.filechange")
local focus = require("reasonix.focus")
local pages = require("reasonix.page")
local ui = require("reasonix.ui")
local uris = require("reasonix.uris")
local M = {}

local places = {} ---@type reasonix.DiffLine[] of the diff on show

---@param turn reasonix.wire.ChangesArgs
---@param show fun(files: reasonix.wire.FileChange[])
local function fetch(turn, show)
  focus.expect()
  client.execute("changes", turn, function(result)
    if not result.files[1] then
      return ui.notify("no edit is waiting, and no turn has changes to show")
    end
    local shown = focus.take(function()
      show(result.files)
    end)
    if not shown then
      ui.notify("the changes came too late to open by themselves; ask for them again")
    end
  end)
end

---@param step -1|1
---@return [string, function]
local function jump(step)
  return {
    step > 0 and "next change" or "previous change",
    function()
      api.nvim_win_set_cursor(0, { filechange.next_stop(places, vim.fn.line("."), step), 0 })
    end,
  }
end

local function go_to_file()
  local place = places[vim.fn.line(".")]
  local path = place and uris.path(place.file.uri)
  if path and place.file.change ~= "deleted" then
    require("reasonix.navigate").to_line(require("reasonix.disk").buffer(path), place.new + 1)
  end
end

---@param turn reasonix.wire.ChangesArgs
---@param uri? string of the file to start at
function M.diff(turn, uri)
  fetch(turn, function(files)
    local keys = { ["]c"] = jump(1), ["[c"] = jump(-1), ["<CR>"] = { "go to this line in its file", go_to_file } }
    local buf, page = ui.buffer("changes", "diff", keys), nil
    page, places = filechange.diffs(files)
    pages.paint(page, buf)
    api.nvim_set_current_win(ui.view("changes", page.lines))
    vim.wo[0][0].winbar = " <CR> open · ]c next · q close · %<Changed files"
    local line = vim.iter(ipairs(places)):find(function(_, place)
      return place.file.uri == uri
    end)
    api.nvim_win_set_cursor(0, { line or 1, 0 })
  end)
end

---@param turn reasonix.wire.ChangesArgs
function M.list(turn)
  fetch(turn, require("reasonix.quickfix").open_changed)
end

---@param turn reasonix.wire.ChangesArgs
function M.undo(turn)
  client.execute("undo", turn, require("reasonix.chat").on_undone) -- The server says how it went.
end

return M
