--- What is attached to the next prompt.
local api = vim.api
local client = require("reasonix.client")
local documents = require("reasonix.documents")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

---@class reasonix.Attachment
---@field buf integer
---@field mark? integer holds the lines, if it isn't the whole buffer

local namespace = api.nvim_create_namespace("reasonix.attachment")

---@type reasonix.Attachment?
M.current = nil

---@param attachment? reasonix.Attachment
function M.set(attachment)
  M.current = attachment
  status.changed()
end

--- Attaches a buffer, or lines of it.
---@param buf integer
---@param first? integer
---@param last? integer
function M.attach(buf, first, last)
  M.set({ buf = buf, mark = first and api.nvim_buf_set_extmark(buf, namespace, first - 1, 0, { end_row = last }) })
end

--- Attaches the code buffer, or nothing if something is attached.
function M.toggle()
  local win = ui.code_window()
  if M.current or not win then
    return M.set(nil)
  end
  local refusal = client.refusal(api.nvim_win_get_buf(win))
  if refusal then
    return ui.warn(refusal)
  end
  M.attach(api.nvim_win_get_buf(win))
end

--- An attachment's label and range, if its buffer is still there.
---@param attachment? reasonix.Attachment
---@return string? label
---@return lsp.Range? range
function M.describe(attachment)
  if not attachment or not api.nvim_buf_is_loaded(attachment.buf) then
    return nil
  end
  local name = ui.one_line(vim.fs.basename(api.nvim_buf_get_name(attachment.buf)))
  name = name == "" and "[No Name]" or name
  local mark = attachment.mark
    and api.nvim_buf_get_extmark_by_id(attachment.buf, namespace, attachment.mark, { details = true })
  if not mark or not mark[3] then
    return name
  end
  local first, last = mark[1] + 1, math.max(mark[1] + 1, mark[3].end_row)
  return ("%s:%d-%d"):format(name, first, last), documents.range(first, last)
end

--- The file that picks the conversation's workspace folder.
---@return string? uri
function M.near()
  local win = ui.code_window()
  local buf = win and api.nvim_win_get_buf(win)
  return buf and api.nvim_buf_get_name(buf) ~= "" and not client.refusal(buf) and documents.uri(buf) or nil
end

return M
