--- Reading and writing buffers with no prompt, no message and no change of window.
--- Each function that can fail returns the reason.
local api = vim.api
local M = {}

---@param buf integer
---@return string stamp empty if there is no file
local function stamp(buf)
  local stat = vim.uv.fs_stat(api.nvim_buf_get_name(buf))
  return stat and ("%d.%d %d"):format(stat.mtime.sec, stat.mtime.nsec, stat.size) or ""
end

--- Notes the state of the file that the buffer has just read or written. Neovim notes it too, but
--- tells of a later change only by asking the user.
---@param buf integer
function M.remember(buf)
  vim.b[buf].reasonix_stamp = stamp(buf)
end

---@param buf integer
---@return boolean
local function changed_on_disk(buf)
  local known = vim.b[buf].reasonix_stamp
  return known ~= nil and known ~= stamp(buf)
end

--- Runs an Ex command that would otherwise ask about a swap file or a read-only file.
---@param command string
---@param buf? integer to run it in
---@return string? failure
local function quietly(command, buf)
  local confirm, shortmess = vim.o.confirm, vim.o.shortmess
  vim.o.confirm, vim.o.shortmess = false, shortmess .. "A"
  local ok, err = pcall(api.nvim_buf_call, buf or 0, function()
    vim.cmd("silent " .. command)
  end)
  vim.o.confirm, vim.o.shortmess = confirm, shortmess
  return not ok and (tostring(err):match("E%d+: [^\n]*") or tostring(err):match("[^\n]*")) or nil
end

--- A file's buffer, which is made if need be, with the short name that :edit would give it.
---@param path string
---@return integer buf
function M.buffer(path)
  return vim.fn.bufadd(vim.fn.fnamemodify(path, ":."))
end

--- Loads a file into a buffer that no window shows.
---@param path string
---@return integer buf
---@return string? failure
function M.load(path)
  local buf = M.buffer(path)
  if api.nvim_buf_is_loaded(buf) then
    return buf
  end
  vim.b[buf].reasonix_unseen = true -- until a window shows it
  local failure = quietly(("call bufload(%d)"):format(buf))
  return buf, not api.nvim_buf_is_loaded(buf) and failure or nil -- An autocommand's error does no harm.
end

--- Rereads a buffer, and keeps the view in each of its windows.
---@param buf integer
---@return string? failure
local function reread(buf)
  local views = {}
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    views[win] = api.nvim_win_call(win, vim.fn.winsaveview)
  end
  local failure = quietly("keepalt keepjumps edit!", buf)
  for win, view in pairs(views) do
    api.nvim_win_call(win, function()
      vim.fn.winrestview(view)
    end)
  end
  return failure
end

---@param buf integer
---@return boolean
local function has_other_endings(buf)
  local ok, lines = pcall(vim.fn.readfile, api.nvim_buf_get_name(buf), "b", 2)
  return ok and #lines == 2 and vim.endswith(lines[1], "\r") ~= (vim.bo[buf].fileformat == "dos")
end

--- Rereads a buffer whose file has changed, unless it has unsaved text.
---@param buf integer
---@return string? failure
function M.reload(buf)
  if not changed_on_disk(buf) then
    return nil
  elseif vim.bo[buf].modified then
    return "it has unsaved text"
  elseif stamp(buf) == "" then
    if vim.b[buf].reasonix_unseen then
      return quietly("bwipeout " .. buf)
    end
    return "the file no longer exists" -- The buffer may be the last copy of it.
  elseif vim.b[buf].reasonix_stamp == "" or has_other_endings(buf) then
    return reread(buf) -- :checktime would ask about a file that has appeared, and keeps 'fileformat'.
  end
  local autoread = api.nvim_get_option_value("autoread", { buf = buf })
  vim.bo[buf].autoread = true
  local failure = quietly("checktime " .. buf)
  quietly(autoread == nil and "set autoread<" or autoread and "setlocal autoread" or "setlocal noautoread", buf)
  M.remember(buf)
  return failure
end

--- Writes a buffer's unsaved text. A file that lacks a final newline is not given one.
---@param buf integer
---@return string? failure
function M.save(buf)
  if not vim.bo[buf].modified then
    return nil
  elseif changed_on_disk(buf) and stamp(buf) ~= "" then
    return "the file has changed on disk since it was read"
  end
  local fixendofline = vim.bo[buf].fixendofline
  vim.bo[buf].fixendofline = false
  local failure = quietly("write ++p", buf)
  vim.bo[buf].fixendofline = fixendofline
  return vim.bo[buf].modified and (failure or "it was not written") or nil
end

--- Makes a buffer that of a file which has been moved to path. Unsaved text stays unsaved.
---@param buf integer
---@param path string
---@return string? failure
function M.follow(buf, path)
  local unsaved = vim.bo[buf].modified and api.nvim_buf_get_lines(buf, 0, -1, false)
  -- Until a renamed buffer has read its file, :write refuses to overwrite that.
  local failure = quietly("keepalt file " .. vim.fn.fnameescape(path), buf) or reread(buf)
  if unsaved then
    api.nvim_buf_set_lines(buf, 0, -1, false, unsaved)
  end
  return failure
end

return M
