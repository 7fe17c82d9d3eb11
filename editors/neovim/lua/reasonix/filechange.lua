--- How the change to one file is worded, in every list and diff.
local pages = require("reasonix.page")
local ui = require("reasonix.ui")
local M = {}

local verbs = { changed = "Change", created = "Create", moved = "Move", deleted = "Delete" }

--- What a proposal does, such as "Move a.txt to b.txt".
---@param file reasonix.wire.FileChange
---@return string
function M.summary(file)
  local from = file.fromName and file.fromName .. " to " or ""
  return ui.one_line(("%s %s%s"):format(verbs[file.change] or "Change", from, file.name))
end

--- The numbers of added and removed lines, each after a space.
---@param file reasonix.wire.FileChange
---@return reasonix.Chunk[]
function M.counts(file)
  return {
    { file.added > 0 and " +" .. file.added or "", "Added" },
    { file.removed > 0 and " -" .. file.removed or "", "Removed" },
  }
end

--- What follows a file's name in a list, such as " (created) +3".
---@param file reasonix.wire.FileChange
---@return reasonix.Chunk[]
function M.details(file)
  local kind = file.change .. (file.fromName and " from " .. file.fromName or "")
  local note = file.change == "changed" and "" or (" (%s)"):format(ui.one_line(kind))
  return vim.list_extend({ { note, "Comment" } }, M.counts(file))
end

---@param page reasonix.Page
---@param file reasonix.wire.FileChange|reasonix.wire.Proposal
function M.add_warnings(page, file)
  for _, warning in ipairs(file.warnings or {}) do
    pages.row(page, { { "Warning: " .. ui.one_line(warning), "WarningMsg" } })
  end
end

---@class reasonix.DiffLine
---@field file reasonix.wire.FileChange|reasonix.wire.Proposal
---@field old integer the line of the original that it is, or stands before; from 0
---@field new integer the same, in the changed text
---@field stop? boolean it starts a run of changed lines, or heads a file that has none

--- The diffs of some files, each under a heading.
---@param files reasonix.wire.FileChange[]
---@return reasonix.Page
---@return reasonix.DiffLine[] what each of its lines belongs to
function M.diffs(files)
  local page, places = pages.new(), {}
  for _, file in ipairs(files) do
    local diff = ("\n" .. (file.diff or "")):match("\n(@@ .-)\n?$")
    local old, new, changing = 0, 0, false
    pages.row(page, vim.list_extend({ { M.summary(file), "Title" } }, M.counts(file)))
    M.add_warnings(page, file)
    for line = #places + 1, #page.lines do
      places[line] = { file = file, old = 0, new = 0, stop = not diff and line == #places + 1 }
    end
    for _, line in ipairs(diff and ui.lines(diff) or {}) do
      local sign, from, to = line:sub(1, 1), line:match("^@@ %-(%d+)%S* %+(%d+)")
      local changed = sign == "+" or sign == "-" or sign == "\\" and changing
      if from then
        old, new = math.max(0, from - 1), math.max(0, to - 1)
      end
      table.insert(page.lines, line)
      table.insert(places, { file = file, old = old, new = new, stop = changed and not changing })
      old = old + ((sign == " " or sign == "-") and 1 or 0)
      new = new + ((sign == " " or sign == "+") and 1 or 0)
      changing = changed
    end
    if file ~= files[#files] then
      table.insert(page.lines, "")
      table.insert(places, { file = file, old = old, new = new })
    end
  end
  return page, places
end

--- The line of the next or previous run of changed lines in a page of diffs, round its end if need be.
---@param places reasonix.DiffLine[]
---@param line integer
---@param step -1|1
---@return integer line
function M.next_stop(places, line, step)
  for distance = 1, #places do
    local candidate = (line - 1 + distance * step) % #places + 1
    if places[candidate].stop then
      return candidate
    end
  end
  return line
end

return M
