--- Draws a proposal in its file's own buffer. The marks follow typing, and the text is not touched.
local api = vim.api
local documents = require("reasonix.documents")
local hunks = require("reasonix.hunks")
local lines = require("reasonix.lines")
local pages = require("reasonix.page")
local M = {}

local namespace = api.nvim_create_namespace("reasonix.change")

---@class reasonix.Drawing
---@field buf integer
---@field marks integer[] all of them
---@field hunks { id: string, first: integer, last: integer }[] with the marks on each one's first and last line
---@field last integer the mark that holds the last hunk's added lines
---@field tail integer how many screen rows those take

local drawings = {} ---@type table<string, reasonix.Drawing> by proposal

api.nvim_set_hl(0, "ReasonixAdded", { link = "DiffAdd", default = true })
api.nvim_set_hl(0, "ReasonixRemoved", { link = "DiffDelete", default = true })

--- The columns for text in the narrowest window that shows the buffer.
---@param buf integer
---@return integer
local function width_of(buf)
  local width = vim.o.columns
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    width = math.min(width, api.nvim_win_get_width(win) - vim.fn.getwininfo(win)[1].textoff)
  end
  return math.max(width, 10)
end

--- An added line as screen rows, since Neovim cuts a virtual line off at the window's edge.
--- The plus sign takes the place of indentation where there is some, which keeps the code aligned.
---@param line string
---@param tabstop integer
---@param width integer
---@return [string, string][][]
local function added_rows(line, tabstop, width)
  local text = "+" .. vim.fn.strtrans((line:gsub("%z", "\n"):gsub("\t", (" "):rep(tabstop)))):gsub("^ ", "")
  local rows, row, used = {}, {}, 0
  local function finish()
    table.insert(rows, { { table.concat(row) .. (" "):rep(width - used), "ReasonixAdded" } })
    row, used = {}, 0
  end
  for character in text:gmatch("[^\128-\191][\128-\191]*") do
    local cells = #character == 1 and 1 or api.nvim_strwidth(character)
    if used + cells > width then
      finish()
    end
    table.insert(row, character)
    used = used + cells
  end
  finish()
  return rows
end

---@param drawing reasonix.Drawing
---@param hunk reasonix.Hunk
---@param hints reasonix.Key[]
local function draw_hunk(drawing, hunk, hints)
  local buf, first = drawing.buf, #drawing.marks + 1
  if hunk.row + hunk.removed == 0 then -- Lines above the first would be off screen, so they replace it.
    local added = vim.list_extend(hunk.added, api.nvim_buf_get_lines(buf, 0, 1, false))
    hunk = { id = hunk.id, row = 0, removed = 1, added = added }
  end
  ---@param row integer
  ---@param options vim.api.keyset.set_extmark
  local function mark(row, options)
    table.insert(drawing.marks, api.nvim_buf_set_extmark(buf, namespace, row, 0, options))
  end
  for index, line in ipairs(api.nvim_buf_get_lines(buf, hunk.row, hunk.row + hunk.removed, false)) do
    mark(hunk.row + index - 1, {
      line_hl_group = "ReasonixRemoved",
      virt_text = { { "-", "ReasonixRemoved" } },
      virt_text_pos = line:find("^%s") and "overlay" or "inline",
      right_gravity = false,
    })
  end
  local rows, width = {}, width_of(buf)
  for _, line in ipairs(hunk.added) do
    vim.list_extend(rows, added_rows(line, vim.bo[buf].tabstop, width))
  end
  vim.list_extend(rows, pages.legend(hints, width, "Comment"))
  mark(hunk.row + hunk.removed - 1, { virt_lines = rows })
  table.insert(drawing.hunks, { id = hunk.id, first = drawing.marks[first], last = drawing.marks[#drawing.marks] })
  drawing.last, drawing.tail = drawing.marks[#drawing.marks], #rows
end

---@param id string
function M.clear(id)
  local drawing = drawings[id]
  drawings[id] = nil
  for _, mark in ipairs(drawing and api.nvim_buf_is_valid(drawing.buf) and drawing.marks or {}) do
    api.nvim_buf_del_extmark(drawing.buf, namespace, mark)
  end
end

--- The buffer in which a proposal can be drawn.
---@param proposal reasonix.wire.Proposal
---@return integer? buf
local function buffer_of(proposal)
  return proposal.change == "changed" and proposal.original and proposal.proposed and documents.buffer(proposal.uri)
    or nil
end

--- Draws a proposal afresh, if its file is open and the lines that it changes are still there.
---@param proposal reasonix.wire.Proposal
---@param hints reasonix.Key[] shown after its first hunk
function M.draw(proposal, hints)
  M.clear(proposal.proposalId)
  local buf = buffer_of(proposal)
  local placed = buf and hunks.place(proposal, lines.text(buf, "\n", 0, -1)) or {}
  if buf and placed[1] then
    local drawing = { buf = buf, marks = {}, hunks = {}, last = 0, tail = 0 } ---@type reasonix.Drawing
    drawings[proposal.proposalId] = drawing
    for index, hunk in ipairs(placed) do
      draw_hunk(drawing, hunk, index == 1 and hints or {})
    end
  end
end

---@param buf integer
---@param mark integer
---@return integer line from 1
local function line_of(buf, mark)
  return math.min((api.nvim_buf_get_extmark_by_id(buf, namespace, mark, {})[1] or 0) + 1, api.nvim_buf_line_count(buf))
end

---@class reasonix.DrawnHunk
---@field id string
---@field first integer line
---@field last integer

--- Where each of a proposal's hunks now is.
---@param id string
---@return reasonix.DrawnHunk[]
---@return integer? buf if it is drawn
function M.hunks(id)
  local drawing = drawings[id]
  if not drawing or not api.nvim_buf_is_loaded(drawing.buf) then
    return {}
  end
  local drawn = vim.tbl_map(function(hunk)
    return { id = hunk.id, first = line_of(drawing.buf, hunk.first), last = line_of(drawing.buf, hunk.last) }
  end, drawing.hunks)
  return drawn, drawing.buf
end

--- Whether a hunk starts on screen, and not in a closed fold.
---@param win integer
---@param hunk reasonix.DrawnHunk
---@return boolean
function M.on_screen(win, hunk)
  return api.nvim_win_call(win, function()
    return hunk.first >= vim.fn.line("w0") and hunk.first <= vim.fn.line("w$") and vim.fn.foldclosed(hunk.first) < 0
  end)
end

--- How many of a proposal's hunks start on screen in this tab page.
---@param id string
---@return integer count
---@return integer? win
local function starts_in_view(id)
  local drawn, buf = M.hunks(id)
  local win = buf and vim.fn.bufwinid(buf) or -1
  if win < 0 then
    return 0
  end
  local shown = vim.tbl_filter(function(hunk)
    return M.on_screen(win, hunk)
  end, drawn)
  return #shown, win
end

---@param id string
---@return boolean
function M.partly_in_view(id)
  return starts_in_view(id) > 0
end

--- Whether a window of this tab page shows all of a proposal.
---@param id string
---@return boolean
function M.in_view(id)
  local drawing, count, win = drawings[id], starts_in_view(id)
  if not win or count < #drawing.hunks then
    return false
  end
  local span = { start_row = vim.fn.line("w0", win) - 1, end_row = line_of(drawing.buf, drawing.last) - 1 }
  return api.nvim_win_text_height(win, span).all + drawing.tail <= vim.fn.winheight(win)
end

return M
