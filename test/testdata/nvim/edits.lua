-- Makes seeded random edits in buffers, and compares each result with plain string splicing.
vim.opt.runtimepath:prepend(_G.arg[1])
local edits, lines = require("reasonix.edits"), require("reasonix.lines")
math.randomseed(1)

-- Each has its text as the server sees it, and its length in UTF-16.
local pieces = { { "a", 1 }, { "é", 1 }, { "😀", 2 }, { "\t", 1 }, { "␍", 1 }, { "\n", 0 }, { "\n", 0 } }

local function some(most)
  local list = {}
  for index = 1, math.random(0, most) do
    list[index] = pieces[math.random(#pieces)]
  end
  return list
end

local function join(list, first, last)
  return vim.iter(vim.list_slice(list, first, last)):fold("", function(text, piece)
    return text .. piece[1]
  end)
end

local function position(list, count)
  local at = { line = 0, character = 0 }
  for _, piece in ipairs(vim.list_slice(list, 1, count)) do
    at = piece[1] == "\n" and { line = at.line + 1, character = 0 }
      or { line = at.line, character = at.character + piece[2] }
  end
  return at
end

local checked = 0
for _ = 1, 3000 do
  local old = vim.list_extend(some(10), { pieces[#pieces] })
  local changes, want, from = {}, "", 0
  while from <= #old and #changes < 3 do
    local first = math.random(from, #old)
    local last, text = math.random(first, #old), join(some(3))
    local range = { start = position(old, first), ["end"] = position(old, last) }
    table.insert(changes, { range = range, newText = (text:gsub("\n", "\r\n")) })
    want, from = want .. join(old, from + 1, first) .. text .. join(old, last + 1, last + 1), last + 1
  end
  want = want .. join(old, from + 1)
  if vim.endswith(want, "\n") then -- A buffer's text can't end otherwise.
    local buf = vim.api.nvim_create_buf(false, true)
    vim.api.nvim_buf_set_lines(buf, 0, -1, false, vim.split(join(old):sub(1, -2):gsub("␍", "\r"), "\n"))
    assert(not edits.apply(buf, changes, "\r\n"))
    local got = lines.text(buf, "\r\n", 0, -1):gsub("\r\n", "\n")
    assert(got == want, vim.inspect({ old = join(old), changes = changes, got = got, want = want }))
    local signs = table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false)):find("␍")
    assert(not (signs and join(old):find("␍")), "a CR became a sign")
    checked = checked + 1
  end
end
assert(checked > 1000)
io.stdout:write("reached the end\n")
