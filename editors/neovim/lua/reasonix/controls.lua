--- Nothing that has just appeared takes a key meant for something else.
---
--- A control is a place where a key decides something, such as the chat's approval or a panel's
--- button. Each says what it shows with show(), and its key acts only through press().
local async = require("reasonix.async")
local ui = require("reasonix.ui")
local M = {}

--- The time that a person needs to notice a change and hold back a key.
M.REACTION_MS = 500

local shown = {} ---@type table<string, { id: string, since: number }>
local last_press = -math.huge

--- Notes what a control now decides on.
---@param control string
---@param id? string nil if it shows nothing
function M.show(control, id)
  if not shown[control] or shown[control].id ~= id then
    shown[control] = id and { id = id, since = async.now() } or nil
  end
end

--- Whether a key would act now: on that control, or with none on any.
---@param control? string
---@return boolean
function M.ready(control)
  local since = last_press
  for name, content in pairs(shown) do
    since = (name == control or not control) and math.max(since, content.since) or since
  end
  return async.now() - since >= M.REACTION_MS
end

--- Acts on a key, unless the control has only just changed, or the key is a double press or held down.
---@param control? string
---@param act fun()
function M.press(control, act)
  local ready, repeated = M.ready(control), async.now() - last_press < M.REACTION_MS
  last_press = async.now()
  if ready then
    act()
  elseif not repeated then
    ui.notify("that had only just appeared; press the key again")
  end
end

return M
