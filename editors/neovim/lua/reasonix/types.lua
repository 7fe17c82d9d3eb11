---@meta
-- The parts of docs/lsp-extensions.md that the plugin reads.

---@class reasonix.Totals
---@field totalTokens integer
---@field cost? table<string, number>

---@class reasonix.Event
---@field kind string
---@field text? string
---@field callId? string
---@field name? string
---@field arguments? string
---@field isError? boolean
---@field turnId? string
---@field conversationId? string
---@field model? string
---@field usage? reasonix.Totals

---@class reasonix.Proposal
---@field proposalId string
---@field turnId? string
---@field state 'pending'|'accepted'|'rejected'|'withdrawn'
---@field title string
---@field uri string
---@field name string
---@field diff? string
---@field create? boolean
---@field change? string
---@field original? string
---@field proposed? string

---@class reasonix.Field
---@field key string
---@field kind 'confirm'|'input'|'select'|'multiselect'
---@field label? string
---@field options? string[]
---@field default? any
---@field required? boolean

---@class reasonix.Question
---@field questionId string
---@field title? string
---@field message? string
---@field fields reasonix.Field[]
---@field plugin? string
---@field optional? boolean
---@field turnId? string
---@field approval? { unsaved: string[], detail: string }

---@class reasonix.Button
---@field actionId string
---@field label? string

---@class reasonix.Surface
---@field plugin string
---@field surfaceId string
---@field kind 'status'|'card'|'form'|'removed'
---@field payload table

---@class reasonix.Plugin
---@field name string
---@field state string
---@field error? string
---@field warnings? string[]
---@field actions? reasonix.Button[]

---@class reasonix.Status
---@field version string
---@field plugins reasonix.Plugin[]
---@field models { ref: string }[]
---@field model string
---@field usage { totalTokens: integer, cost?: table<string, number>, today: reasonix.Totals }
---@field completion { trigger: string, paused?: boolean, problem?: string }
---@field config string
---@field problem? string
