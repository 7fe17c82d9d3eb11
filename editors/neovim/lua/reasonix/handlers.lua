--- Routes what the server sends.
local chat = require("reasonix.chat")
local ghost = require("reasonix.ghost")
local nextedit = require("reasonix.nextedit")
local panels = require("reasonix.panels")
local questions = require("reasonix.questions")
local remedies = require("reasonix.remedies")
local review = require("reasonix.review")
local rewrite = require("reasonix.rewrite")
local status = require("reasonix.status")
local ui = require("reasonix.ui")
local M = {}

local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }

---@type table<string, fun(params: any): any>
local routes = {
  ["reasonix/status"] = status.set,
  ["reasonix/surface"] = panels.on_surface,
  ["reasonix/withdrawn"] = function(params)
    questions.withdraw(params.questionId)
  end,
  ["reasonix/turn"] = function(event)
    status.on_turn(event)
    remedies.note(event.text, event)
    if event.conversationId then
      chat.on_turn(event)
    else
      rewrite.on_turn(event)
    end
  end,
  ["reasonix/proposal"] = function(proposal)
    review.on_proposal(proposal)
    chat.on_proposal(proposal)
  end,
  -- Neovim runs a request's handler in a coroutine, and replies when it returns.
  ["reasonix/question"] = function(question)
    local handler = coroutine.running()
    questions.add(question, chat.on_question(question), function(values, withdrawn)
      coroutine.resume(
        handler,
        values and { values = next(values) and values or vim.empty_dict() } or { cancelled = true }
      )
      chat.on_answered(question)
      if not withdrawn then
        require("reasonix.drafts").forget_answers(question)
      end
    end)
    return coroutine.yield()
  end,
  ["reasonix/files"] = require("reasonix.files").handle,
  ["reasonix/diagnostics"] = require("reasonix.diagnostics").handle,
  ["reasonix/symbols"] = require("reasonix.symbols").handle,
  ["workspace/applyEdit"] = require("reasonix.apply").edit,
  -- Neovim's handler would wait for Enter after each error.
  ["window/showMessage"] = function(params)
    local message = params.message:gsub("^reasonix%-ls: ", "") -- ui.notify() says who speaks.
    ui.notify(remedies.with_advice(message), levels[params.type])
  end,
  -- These files quote models and plugins, so they are not edited as files, which have modelines.
  ["window/showDocument"] = function(params)
    ui.view_reply("view", vim.fn.readfile(vim.uri_to_fname(params.uri)))
    return { success = true }
  end,
}

---@type table<string, lsp.Handler>
M.lsp = vim.tbl_map(function(route)
  return function(_, params)
    return route(params)
  end
end, routes)

--- Drops all that ended with the server.
function M.reset()
  for _, part in ipairs({ questions, review, rewrite, panels, ghost, nextedit, chat, status }) do
    part.reset()
  end
end

return M
