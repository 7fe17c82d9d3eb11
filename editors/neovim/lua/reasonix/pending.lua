--- The proposals that wait for the user.
local documents = require("reasonix.documents")
local M = {}

local proposals = {} ---@type reasonix.wire.Proposal[] oldest first

---@return reasonix.wire.Proposal[]
function M.all()
  return vim.list_slice(proposals)
end

--- Those with that value in a member.
---@param member 'proposalId'|'setId'|'turnId'
---@param id? string
---@return reasonix.wire.Proposal[]
function M.with(member, id)
  return vim.tbl_filter(function(proposal)
    return id ~= nil and proposal[member] == id
  end, proposals)
end

---@param buf integer
---@return reasonix.wire.Proposal[]
function M.in_buffer(buf)
  return vim.tbl_filter(function(proposal)
    return documents.buffer(proposal.uri) == buf
  end, proposals)
end

--- Adds a proposal, puts it in place of its earlier self, or drops it if it has ended.
---@param proposal reasonix.wire.Proposal
function M.update(proposal)
  local index = 1
  while proposals[index] and proposals[index].proposalId ~= proposal.proposalId do
    index = index + 1
  end
  if proposal.state == "pending" then
    proposals[index] = proposal
  elseif proposals[index] then
    table.remove(proposals, index)
  end
end

--- A string that changes whenever one comes or goes.
---@return string
function M.ids()
  return table.concat(
    vim.tbl_map(function(proposal)
      return proposal.proposalId
    end, proposals),
    " "
  )
end

return M
