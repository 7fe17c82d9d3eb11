--- What is attached to the next prompt.
local api = vim.api
local client = require("reasonix.client")
local documents = require("reasonix.documents")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

--- A buffer, a path, or a terminal's text.
---@class reasonix.Attachment
---@field buf? integer
---@field mark? integer holds the lines, if it isn't the whole buffer
---@field path? string of a file or a folder
---@field text? string
---@field kept? boolean it was attached by name, so the next :Reasonix ask doesn't replace it

local namespace = api.nvim_create_namespace("reasonix.attachment")

---@type reasonix.Attachment[]
M.current = {}

---@param attachments reasonix.Attachment[]
function M.set(attachments)
  M.current = attachments
  status.changed()
end

--- A buffer or lines of it, or else why they can't be attached.
---@param buf integer
---@param first? integer
---@param last? integer
---@return reasonix.Attachment?
---@return string? refusal
function M.of_buffer(buf, first, last)
  if vim.bo[buf].buftype == "terminal" and vim.b[buf].reasonix ~= false then
    local text = require("reasonix.terminal").text(buf, first, last)
    if vim.trim(text) == "" then
      return nil, "there is no output to attach"
    end
    return { text = text }
  elseif client.refusal(buf) then
    return nil, client.refusal(buf)
  end
  return { buf = buf, mark = first and api.nvim_buf_set_extmark(buf, namespace, first - 1, 0, { end_row = last }) }
end

--- A file or a folder, or else why it can't be attached.
---@param name string as the user typed it
---@return reasonix.Attachment?
---@return string? refusal
function M.of_path(name)
  local path = vim.fs.normalize(vim.fn.fnamemodify(ui.path(name), ":p"), { expand_env = false })
  local buf = require("reasonix.uris").buffer(vim.uri_from_fname(path))
  if not vim.uv.fs_stat(path) then
    return nil, name .. " does not exist"
  elseif buf and api.nvim_buf_is_loaded(buf) and vim.fn.isdirectory(path) == 0 then
    return M.of_buffer(buf)
  end
  return { path = path }
end

--- An attachment's label and what the server is told of it, unless its buffer has gone.
---@param attachment reasonix.Attachment
---@return string? label
---@return reasonix.wire.Attachment?
function M.describe(attachment)
  local buf, path = attachment.buf, attachment.path
  if attachment.text then
    return "terminal output", { name = "terminal output", text = attachment.text }
  elseif path then
    return vim.fs.basename(path) .. (vim.fn.isdirectory(path) == 1 and "/" or ""), { uri = vim.uri_from_fname(path) }
  elseif not buf or not api.nvim_buf_is_loaded(buf) then
    return nil
  end
  local name = vim.fs.basename(api.nvim_buf_get_name(buf))
  name = name == "" and "[No Name]" or name
  local mark = attachment.mark and api.nvim_buf_get_extmark_by_id(buf, namespace, attachment.mark, { details = true })
  if not mark or not mark[3] then
    return name, { uri = documents.uri(buf) }
  end
  local first, last = mark[1] + 1, math.max(mark[1] + 1, mark[3].end_row)
  return ("%s:%d-%d"):format(name, first, last), { uri = documents.uri(buf), range = documents.range(first, last) }
end

--- Adds an attachment, unless it is there already.
---@param attachment reasonix.Attachment
function M.add(attachment)
  local _, wanted = M.describe(attachment)
  local others = vim.tbl_filter(function(other)
    local same = vim.deep_equal(select(2, M.describe(other)), wanted)
    attachment.kept = attachment.kept or same and other.kept
    return not same
  end, M.current)
  M.set(vim.list_extend(others, { attachment }))
end

--- Drops what the last :Reasonix ask attached, and attaches this in its place.
---@param attachment? reasonix.Attachment
function M.replace(attachment)
  M.set(vim.tbl_filter(function(other)
    return other.kept == true
  end, M.current))
  if attachment then
    M.add(attachment)
  end
end

--- Attaches the code buffer, or nothing if something is attached.
function M.toggle()
  local win = ui.code_window()
  if M.current[1] or not win then
    return M.set({})
  end
  local attachment, refusal = M.of_buffer(api.nvim_win_get_buf(win))
  if refusal then
    return ui.warn(refusal)
  end
  M.set({ attachment })
end

---@return string? label that names all that is attached
function M.label()
  local labels = vim.iter(M.current):map(function(attachment)
    return (M.describe(attachment))
  end)
  local label = labels:join(", ")
  return label ~= "" and label or nil
end

--- The file that picks the conversation's workspace folder.
---@return string? uri
function M.near()
  local win = ui.code_window()
  local buf = win and api.nvim_win_get_buf(win)
  return buf and api.nvim_buf_get_name(buf) ~= "" and not client.refusal(buf) and documents.uri(buf) or nil
end

return M
