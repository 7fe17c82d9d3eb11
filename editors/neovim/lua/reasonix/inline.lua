--- Draws a proposal in its file's own buffer. The marks follow typing, and the text is not touched.
local api = vim.api
local documents = require("reasonix.documents")
local hunks = require("reasonix.hunks")
local lines = require("reasonix.lines")
local M = {}

local namespace = api.nvim_create_namespace("reasonix.change")

---@class reasonix.Drawing
---@field buf integer
---@field marks integer[] all of them
---@field starts integer[] the mark on each hunk's first line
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
---@param hint? string
local function draw_hunk(drawing, hunk, hint)
  local buf, first = drawing.buf, #drawing.marks + 1
  if hunk.row + hunk.removed == 0 then -- Lines above the first would be off screen, so they replace it.
    hunk = { row = 0, removed = 1, added = vim.list_extend(hunk.added, api.nvim_buf_get_lines(buf, 0, 1, false)) }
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
  vim.list_extend(rows, { hint and { { hint, "Comment" } } })
  mark(hunk.row + hunk.removed - 1, { virt_lines = rows })
  table.insert(drawing.starts, drawing.marks[first])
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
function M.buffer(proposal)
  return proposal.change == "changed" and proposal.original and proposal.proposed and documents.buffer(proposal.uri)
    or nil
end

--- Draws a proposal afresh, if its file is open and the lines that it changes are still there.
---@param proposal reasonix.wire.Proposal
---@param hint string shown after its first hunk
function M.draw(proposal, hint)
  M.clear(proposal.proposalId)
  local buf = M.buffer(proposal)
  local placed = buf and hunks.place(proposal.original, proposal.proposed, lines.text(buf, "\n", 0, -1)) or {}
  if buf and placed[1] then
    local drawing = { buf = buf, marks = {}, starts = {}, last = 0, tail = 0 } ---@type reasonix.Drawing
    drawings[proposal.proposalId] = drawing
    for index, hunk in ipairs(placed) do
      draw_hunk(drawing, hunk, index == 1 and hint or nil)
    end
  end
end

---@param buf integer
---@param mark integer
---@return integer line from 1
local function line_of(buf, mark)
  return math.min((api.nvim_buf_get_extmark_by_id(buf, namespace, mark, {})[1] or 0) + 1, api.nvim_buf_line_count(buf))
end

--- The line on which each of a proposal's hunks now starts.
---@param id string
---@return integer[] lines
---@return integer? buf
function M.starts(id)
  local drawing = drawings[id]
  if not drawing or not api.nvim_buf_is_loaded(drawing.buf) then
    return {}
  end
  return vim.tbl_map(function(mark)
    return line_of(drawing.buf, mark)
  end, drawing.starts), drawing.buf
end

--- How many of a proposal's hunks start on screen in this tab page, and not in a closed fold.
---@param id string
---@return integer count
---@return integer? win
local function starts_in_view(id)
  local starts, buf = M.starts(id)
  local win = buf and vim.fn.bufwinid(buf) or -1
  if win < 0 then
    return 0
  end
  return api.nvim_win_call(win, function()
    return #vim.tbl_filter(function(line)
      return line >= vim.fn.line("w0") and line <= vim.fn.line("w$") and vim.fn.foldclosed(line) < 0
    end, starts)
  end),
    win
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
  if not win or count < #drawing.starts then
    return false
  end
  local span = { start_row = vim.fn.line("w0", win) - 1, end_row = line_of(drawing.buf, drawing.last) - 1 }
  return api.nvim_win_text_height(win, span).all + drawing.tail <= vim.fn.winheight(win)
end

return M
