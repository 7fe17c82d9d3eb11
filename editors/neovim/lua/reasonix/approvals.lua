--- A tool call's approval: the keys that answer it, and its text.
local M = {}

--- Every key that may answer an approval.
M.KEYS = { "ga", "gr", "gs", "g!", "g1", "g2", "g3" }

--- The key for yes never runs a command on files that lack accepted edits.
---@type table<reasonix.wire.ChoiceID, string>
local usual_keys = { allow = "ga", saveAndRun = "ga", runAnyway = "g!", deny = "gr" }

---@param approval reasonix.wire.Approval
---@return { key?: string, id: reasonix.wire.ChoiceID, label: string }[]
function M.choices(approval)
  local spare_keys = vim.iter({ "g1", "g2", "g3" })
  return vim.tbl_map(function(choice)
    return { key = usual_keys[choice.id] or spare_keys:next(), id = choice.id, label = choice.label }
  end, approval.choices or {})
end

--- The answer that a key gives.
---@param approval reasonix.wire.Approval
---@param key string
---@return string? label
function M.answer_for(approval, key)
  for _, choice in ipairs(M.choices(approval)) do
    if choice.key == key or key == "gs" and choice.id == "saveAndRun" then
      return choice.label
    end
  end
end

-- Characters that are drawn as nothing or as a space, or that reorder their neighbours.
-- stylua: ignore
local invisible = {
  { 0, 8 }, { 0xb, 0x1f }, { 0x7f, 0xa0 }, { 0xad, 0xad }, { 0x34f, 0x34f }, { 0x61c, 0x61c }, { 0x115f, 0x1160 },
  { 0x1680, 0x1680 }, { 0x17b4, 0x17b5 }, { 0x180b, 0x180f }, { 0x2000, 0x200f }, { 0x2028, 0x202f },
  { 0x205f, 0x206f }, { 0x2800, 0x2800 }, { 0x3000, 0x3000 }, { 0x3164, 0x3164 }, { 0xfe00, 0xfe0f },
  { 0xfeff, 0xfeff }, { 0xffa0, 0xffa0 }, { 0xfff0, 0xffff }, { 0x1bca0, 0x1bca3 }, { 0x1d173, 0x1d17a },
  { 0xe0000, 0xe0fff },
}

--- The text in its own lines, with a mark for each character that can't be seen.
---@param text string
---@return string
function M.visible(text)
  local marked = text:gsub("[%z\1-\31\127\194-\244][\128-\191]*", function(character)
    local code = #character == 1 and character:byte() or vim.fn.char2nr(character)
    for _, range in ipairs(invisible) do
      if code >= range[1] and code <= range[2] then
        return ("<U+%04X>"):format(code)
      end
    end
  end)
  return marked
end

--- The exact command, in which spaces at the end of a line are marked too.
---@param approval reasonix.wire.Approval
---@return string
function M.text(approval)
  return (M.visible(approval.detail):gsub("[ \t]%f[\n%z]", { [" "] = "<U+0020>", ["\t"] = "<U+0009>" }))
end

return M
