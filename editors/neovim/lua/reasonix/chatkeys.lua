--- The keys that both of the chat's windows have.
local approvals = require("reasonix.approvals")
local controls = require("reasonix.controls")
local pending = require("reasonix.pending")
local M = {}

---@param proposal reasonix.wire.Proposal of the set
---@param key string
local function decide_set(proposal, key)
  local decisions = require("reasonix.decisions")
  if key == "ga" or key == "gA" or key == "g1" then
    decisions.decide("accept", key == "g1" and "rest" or "all", proposal)
  elseif key == "gr" then
    decisions.decide("reject", "all", proposal)
  elseif key == "gR" then
    decisions.reject_because(nil, proposal)
  end
end

--- Answers what the chat shows: an approval, a change set, or the offer to mend a failure.
---@param key string
local function decide(key)
  local chat = require("reasonix.chat")
  local turn = chat.active() or {}
  local question, proposal, failure = turn.question, pending.with("turnId", turn.id)[1], chat.failure()
  controls.press((question or proposal or failure) and "chat" or nil, function()
    if require("reasonix.sidebar").reveal_decision() then -- A key decides only on what the user can see.
      return
    elseif question then
      local value = approvals.answer_for(question.approval, key)
      if value then
        require("reasonix.questions").respond(question.questionId, { value = value })
      end
    elseif proposal then
      decide_set(proposal, key)
    elseif key == "ga" or key == "gr" then -- It may be about an edit, which has no place in the chat.
      require("reasonix.decisions").decide(key == "ga" and "accept" or "reject", "file")
    elseif failure then
      require("reasonix.remedies").run(failure, key)
    end
  end)
end

---@param name string of a subcommand
---@param guarded? boolean it can't be taken back, so a double press must not run it twice
---@return [string, function]
local function command(name, guarded)
  local function run()
    vim.cmd.Reasonix(name)
  end
  local function press()
    controls.press(nil, run)
  end
  return { name, guarded and press or run }
end

---@return table<string, [string, function]>
function M.all()
  local keys = {
    ["]c"] = command("next"),
    ["[c"] = command("previous"),
    gd = command("diff"),
    gl = command("changes"),
    gz = command("undo", true),
    ["g."] = command("retry", true),
    gE = command("resend"),
    gn = command("new"),
    gh = command("history"),
    gm = command("model"),
    gb = { "attach the buffer, or not", require("reasonix.attachment").toggle },
    ["<C-c>"] = {
      "stop",
      function()
        require("reasonix.chat").stop()
      end,
    },
  }
  for _, key in ipairs(vim.list_extend({ "gA", "gR" }, approvals.KEYS)) do
    keys[key] = {
      "answer",
      function()
        decide(key)
      end,
    }
  end
  return keys
end

return M
