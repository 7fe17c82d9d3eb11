---@meta
-- Code generated from bridge/wire by "go generate ./bridge/wire". DO NOT EDIT.

--- ChangeKind is what happens to a file.
---@alias reasonix.wire.ChangeKind "changed" | "created" | "moved" | "deleted"

--- FileChange sums up the change to one file.
---@class reasonix.wire.FileChange
---@field uri string # of a moved file, the new one
---@field name string # the path in its workspace folder
---@field change reasonix.wire.ChangeKind
---@field from? string # where a moved file was
---@field fromName? string
---@field added integer # lines
---@field removed integer
---@field diff? string # unified; in a pending proposal, and in the answer to changes
---@field before? string # Before and After are the whole texts, in the answer to changes with texts.
---@field after? string

--- ChangesArgs names a turn, by default the latest that changed a file.
---@class reasonix.wire.ChangesArgs
---@field conversationId? string
---@field turnId? string
---@field texts? boolean # changes also answers each file's text before and after

--- ChangesResult is the net effect of a turn.
---@class reasonix.wire.ChangesResult
---@field files reasonix.wire.FileChange[]
---@field turnId? string # absent when no turn has changed a file

--- UndoResult is what came of taking a turn's changes back.
---@class reasonix.wire.UndoResult
---@field restored string[]
---@field kept reasonix.wire.KeptFile[]
---@field turnId string
---@field message string # the outcome in words, which the server also shows

--- KeptFile is a file that an undo left as it was.
---@class reasonix.wire.KeptFile
---@field uri string
---@field why string

--- AskArgs asks a model. Without a prompt and without wait, it opens the chat.
---@class reasonix.wire.AskArgs
---@field prompt? string
---@field uri? string # attaches the document as it is now
---@field range? reasonix.wire.Range # attaches only these lines of it
---@field attach? reasonix.wire.Attachment[] # more, after uri
---@field near? string # picks the workspace folder
---@field steer? boolean # joins the running turn instead of queueing
---@field conversationId? string # by default a new conversation
---@field model? string
---@field wait? boolean

--- Attachment is a document, some lines of it, a folder, or else text under a name.
---@class reasonix.wire.Attachment
---@field uri? string
---@field range? reasonix.wire.Range
---@field name? string
---@field text? string

--- RetryArgs asks a turn again, in place of it and of all that followed.
---@class reasonix.wire.RetryArgs
---@field conversationId? string # by default the current one
---@field turnId? string # by default the last
---@field prompt? string # in place of the turn's own
---@field model? string
---@field wait? boolean

--- Asked names a turn. The optional members come with wait.
---@class reasonix.wire.Asked
---@field turnId? string # absent when only the chat was opened
---@field conversationId string
---@field text? string
---@field model? string
---@field usage? reasonix.wire.Totals

--- ChatArgs opens a conversation, by default the current one.
---@class reasonix.wire.ChatArgs
---@field conversationId? string
---@field new? boolean # leaves that conversation for a new one

--- ChatResult names the conversation that is now the current one.
---@class reasonix.wire.ChatResult
---@field conversationId string

--- SendArgs asks what is typed in a chat file, by default the current one.
---@class reasonix.wire.SendArgs
---@field conversationId? string
---@field steer? boolean

--- StopArgs stops a turn, by default every one.
---@class reasonix.wire.StopArgs
---@field turnId? string

--- SuggestParams asks for ways to complete a word in a prompt.
---@class reasonix.wire.SuggestParams
---@field text string # the word being typed, with its leading / or @
---@field uri? string # picks the workspace folder

--- SuggestResult lists the ways to complete a word.
---@class reasonix.wire.SuggestResult
---@field items reasonix.wire.Suggestion[]

--- Suggestion is one way to complete a word.
---@class reasonix.wire.Suggestion
---@field label string
---@field insertText string # replaces the whole word
---@field detail? string

--- Trigger is when completion runs.
---@alias reasonix.wire.Trigger "auto" | "manual" | "off"

--- Completion is the state of completion.
---@class reasonix.wire.Completion
---@field trigger reasonix.wire.Trigger
---@field paused? boolean
---@field problem? string # why the last request got no suggestion
---@field cause? string # of the problem, if it is known
---@field provider? string # whose call failed

--- CompletionArgs chooses a trigger. With none it ends a pause, or else switches between auto and manual.
---@class reasonix.wire.CompletionArgs
---@field trigger? reasonix.wire.Trigger

--- CompleteArgs inserts a suggestion.
---@class reasonix.wire.CompleteArgs
---@field uri string
---@field position reasonix.wire.Position

--- Feature is an entry of capabilities.experimental.reasonixFeatures.
---@alias reasonix.wire.Feature "files" | "diagnostics" | "symbols"

--- FilesAction is what a client is asked to do with files.
---@alias reasonix.wire.FilesAction "load" | "save" | "reload"

--- FilesParams asks a client to load, save or reload files without showing them.
---@class reasonix.wire.FilesParams
---@field do reasonix.wire.FilesAction
---@field uris string[]

--- FilesResult lists the files for which that was not done.
---@class reasonix.wire.FilesResult
---@field failed? reasonix.wire.FileFailure[]

--- FileFailure says why nothing was done with a file.
---@class reasonix.wire.FileFailure
---@field uri string
---@field why string

--- DiagnosticsParams asks what the editor's other language servers report.
---@class reasonix.wire.DiagnosticsParams
---@field uris? string[] # none means every file

--- DiagnosticsResult is what they report once they are quiet.
---@class reasonix.wire.DiagnosticsResult
---@field items reasonix.wire.DiagnosticItem[]

--- DiagnosticItem is a problem in a file.
---@class reasonix.wire.DiagnosticItem
---@field uri string
---@field range reasonix.wire.Range
---@field severity integer # LSP's number
---@field message string
---@field source? string
---@field code? any # a string or a number

--- SymbolsKind is what is asked about a symbol.
---@alias reasonix.wire.SymbolsKind "definition" | "references" | "hover" | "search"

--- SymbolsParams asks the editor's other language servers about a symbol. A search has a query, and the other kinds a uri and a position.
---@class reasonix.wire.SymbolsParams
---@field kind reasonix.wire.SymbolsKind
---@field uri? string
---@field position? reasonix.wire.Position
---@field query? string

--- SymbolsResult is what they found.
---@class reasonix.wire.SymbolsResult
---@field items reasonix.wire.SymbolItem[]

--- SymbolItem is a place in a file.
---@class reasonix.wire.SymbolItem
---@field uri string
---@field range reasonix.wire.Range
---@field text? string # of a hover, or the name that a search found

--- HistoryAction is what the history command does.
---@alias reasonix.wire.HistoryAction "list" | "read" | "resume" | "delete"

--- HistoryArgs works on stored conversations.
---@class reasonix.wire.HistoryArgs
---@field do? reasonix.wire.HistoryAction
---@field conversationId? string
---@field confirm? boolean # asks the user before deleting

--- HistoryResult has the one member that goes with what was asked.
---@class reasonix.wire.HistoryResult
---@field conversations? reasonix.wire.Conversation[] # for list, the last written first
---@field turns? reasonix.wire.StoredTurn[] # for read
---@field conversationId? string # for resume

--- Conversation is an entry in the list of stored conversations.
---@class reasonix.wire.Conversation
---@field conversationId string
---@field title string
---@field root string # a folder's path, or empty
---@field updated string

--- StoredTurn is a turn read back from the history.
---@class reasonix.wire.StoredTurn
---@field turnId? string # absent in an older history
---@field prompt string
---@field model string
---@field usage reasonix.wire.Totals
---@field outcome reasonix.wire.EventKind # done, stopped or error
---@field error? string # why it failed
---@field attached? string[]
---@field events reasonix.wire.Event[]
---@field files? reasonix.wire.FileChange[] # what its tools changed, less what was undone

--- HookState is how a command hook is doing.
---@alias reasonix.wire.HookState "ready" | "failed" | "unapproved" | "disabled"

--- Hook is one of a plugin's command hooks.
---@class reasonix.wire.Hook
---@field event string
---@field match? string
---@field command string # or the file whose text it gives
---@field state reasonix.wire.HookState
---@field error? string # of its latest run
---@field log? string[] # the last lines of that run's stderr

--- JobsAction is what the jobs command does.
---@alias reasonix.wire.JobsAction "list" | "stop"

--- JobsArgs works on the background jobs. Without do, the user is asked which to stop.
---@class reasonix.wire.JobsArgs
---@field do? reasonix.wire.JobsAction
---@field jobId? string # to stop

--- JobsResult lists the jobs that are running, oldest first.
---@class reasonix.wire.JobsResult
---@field jobs reasonix.wire.Job[]

--- Job is a command that a model left running in the background.
---@class reasonix.wire.Job
---@field jobId string
---@field conversationId string
---@field command string
---@field started string

--- MCPState is how an MCP server is doing.
---@alias reasonix.wire.MCPState "idle" | "starting" | "running" | "failed" | "disabled" | "unapproved"

--- MCPServer is the state of one MCP server.
---@class reasonix.wire.MCPServer
---@field name string
---@field state reasonix.wire.MCPState
---@field tools integer # how many it offers
---@field origin string # config, reasonix, project, or plugin and its name
---@field error? string
---@field warnings? string[]
---@field log? string[] # the last lines that it printed

--- Model names a model.
---@class reasonix.wire.Model
---@field ref string

--- ModelArgs chooses the default model.
---@class reasonix.wire.ModelArgs
---@field ref? string # without it, the user is asked to pick

--- Provider is a model server in the config.
---@class reasonix.wire.Provider
---@field name string
---@field address string # where its requests go

--- SetKeyArgs gives a provider a key, which is held in memory only.
---@class reasonix.wire.SetKeyArgs
---@field provider string
---@field key string
---@field address? string # the key is used only while this is the provider's

--- LastRequestResult is the last request to a model, as it was sent.
---@class reasonix.wire.LastRequestResult
---@field time string
---@field purpose string
---@field model string
---@field request any # a Request of the extension protocol
---@field uri string # of the file that shows it

--- Totals is what some model calls used.
---@class reasonix.wire.Totals
---@field requests integer
---@field promptTokens integer
---@field completionTokens integer
---@field totalTokens integer
---@field cacheHitTokens integer
---@field cacheMissTokens integer
---@field reasoningTokens integer
---@field estimated? integer # requests whose tokens were worked out from their bytes
---@field cost? table<string, number> # by currency, for models that have a price
---@field summary string # the tokens, cache hits and cost in one short line

--- Usage is what this process has used.
---@class reasonix.wire.Usage: reasonix.wire.Totals
---@field byPurpose table<string, reasonix.wire.Totals>
---@field today reasonix.wire.Totals # of all windows
---@field todayError? string # why today may be too low
---@field budget? reasonix.wire.Budget

--- Budget is the limits on one day's use.
---@class reasonix.wire.Budget
---@field daily? number
---@field currency? string
---@field dailyTokens? integer

--- NextEdit is the settings of next-edit prediction that are in force.
---@class reasonix.wire.NextEdit
---@field trigger reasonix.wire.Trigger # for asking a model
---@field repeat boolean # a repeated change is offered with no model

--- VersionedDocument is an open document at one version.
---@class reasonix.wire.VersionedDocument
---@field uri string
---@field version integer

--- InlineEditParams asks for the next edit.
---@class reasonix.wire.InlineEditParams
---@field textDocument reasonix.wire.VersionedDocument
---@field position reasonix.wire.Position
---@field context? reasonix.wire.InlineEditContext

--- InlineEditContext says why a next edit is asked for.
---@class reasonix.wire.InlineEditContext
---@field triggerKind integer # 1 if the user asked, and otherwise 2

--- InlineEditResult has one edit, or none.
---@class reasonix.wire.InlineEditResult
---@field edits reasonix.wire.InlineEdit[]

--- InlineEdit offers text in place of a range.
---@class reasonix.wire.InlineEdit
---@field textDocument reasonix.wire.VersionedDocument
---@field range reasonix.wire.Range
---@field text string
---@field command reasonix.wire.InlineEditCommand # to run once the edit is applied

--- InlineEditCommand is LSP's Command.
---@class reasonix.wire.InlineEditCommand
---@field title string
---@field command string
---@field arguments reasonix.wire.LastNextEdit[]

--- LastNextEdit names the last edit that was offered in a document.
---@class reasonix.wire.LastNextEdit
---@field uri string

--- NextEditArgs makes the next edit, in an editor that can't draw it.
---@class reasonix.wire.NextEditArgs
---@field uri string
---@field position reasonix.wire.Position
---@field version? integer # at which a code action showed the repeated change

--- PermissionsAction is what the permissions command does.
---@alias reasonix.wire.PermissionsAction "list" | "forget"

--- PermissionsArgs works on the rules from Always allow. Without do, the user is asked which to forget.
---@class reasonix.wire.PermissionsArgs
---@field do? reasonix.wire.PermissionsAction
---@field rule? string # to forget

--- PermissionsResult lists the rules of the workspace's folders, oldest first.
---@class reasonix.wire.PermissionsResult
---@field rules reasonix.wire.Rule[]
---@field consents? reasonix.wire.Consent[]

--- Consent is a remembered answer to whether a server or a plugin may run something.
---@class reasonix.wire.Consent
---@field subject string # forgets it, when given as rule
---@field root? string # the folder's path, if it holds only there
---@field allowed boolean

--- Rule is one that Always allow remembered.
---@class reasonix.wire.Rule
---@field root string # the folder's path
---@field rule string

--- Position is LSP's, in the agreed position encoding.
---@class reasonix.wire.Position
---@field line integer
---@field character integer

--- Range is LSP's, in the agreed position encoding.
---@class reasonix.wire.Range
---@field start reasonix.wire.Position
---@field end reasonix.wire.Position

--- Question is a form that someone is waiting on.
---@class reasonix.wire.Question: reasonix.wire.Form
---@field questionId string
---@field plugin? string # who asks; absent for the server itself
---@field optional? boolean # an offer that should not interrupt
---@field requested? boolean # a step of a command that the user ran, so it may take the keyboard
---@field turnId? string # with approval
---@field approval? reasonix.wire.Approval

--- Approval is the tool call that a question is about.
---@class reasonix.wire.Approval
---@field callId string
---@field tool string
---@field detail string # the exact command or arguments
---@field unsaved string[] # files whose accepted edits the command would not see
---@field choices reasonix.wire.Choice[] # the options of the question's field, in order

--- Choice is one answer to an approval. Compare its id, and answer with its label.
---@class reasonix.wire.Choice
---@field id reasonix.wire.ChoiceID
---@field label string

--- ChoiceID is what a choice does.
---@alias reasonix.wire.ChoiceID "allow" | "alwaysAllow" | "alwaysAllowPrefix" | "deny" | "runAnyway" | "saveAndRun"

--- Answer is the reply to a question.
---@class reasonix.wire.Answer
---@field cancelled? boolean
---@field values? reasonix.wire.Values

--- Values holds a form's answers by field key.
---@alias reasonix.wire.Values table<string, any>

--- Withdrawn names a question that no longer needs an answer.
---@class reasonix.wire.Withdrawn
---@field questionId string

--- AnswerAction is what the answer command does.
---@alias reasonix.wire.AnswerAction "pick" | "open" | "submit" | "cancel"

--- AnswerArgs is behind a question's code actions.
---@class reasonix.wire.AnswerArgs
---@field questionId string
---@field do reasonix.wire.AnswerAction
---@field choice? integer

--- Form is a set of questions.
---@class reasonix.wire.Form
---@field title? string
---@field message? string
---@field fields reasonix.wire.Field[]

--- FieldKind tells how a field is answered: with a boolean, a string, an option's text, or a list of those.
---@alias reasonix.wire.FieldKind "confirm" | "input" | "select" | "multiselect"

--- Field is one question of a form.
---@class reasonix.wire.Field
---@field key string
---@field kind reasonix.wire.FieldKind
---@field label? string
---@field line string # the plugin, title, message and label, for a prompt of one line
---@field options? string[]
---@field default? any
---@field required? boolean
---@field secret? boolean # hide it as it is typed, and keep no copy

--- QuickFixArgs names the fix of a plugin's diagnostic. A code action carries it.
---@class reasonix.wire.QuickFixArgs
---@field fixId string

--- QuickFixResult is empty if the fix was applied at once.
---@class reasonix.wire.QuickFixResult
---@field proposalId? string # of a fix that awaits review

--- EditArgs asks for a selection to be rewritten.
---@class reasonix.wire.EditArgs
---@field instruction? string # without it, the user is asked
---@field uri string
---@field range? reasonix.wire.Range # an empty one inserts, and none selects the whole text
---@field model? string
---@field fix? boolean # the model may also change the lines around the range
---@field wait? boolean

--- EditResult names an edit.
---@class reasonix.wire.EditResult
---@field turnId string
---@field proposalId? string # with wait, when one awaits review

--- AcceptArgs takes a proposal, by default the latest, or a whole set.
---@class reasonix.wire.AcceptArgs
---@field proposalId? string
---@field setId? string # takes all of that set that is pending
---@field rest? boolean # takes the whole set, and the turn's later writes need no review
---@field hunkIds? string[] # takes only these hunks of the proposal
---@field text? string # the whole file as the user corrected it, in place of proposed

--- RejectArgs drops a proposal, by default the latest, or a whole set.
---@class reasonix.wire.RejectArgs
---@field proposalId? string
---@field setId? string # drops all of that set that is pending
---@field hunkIds? string[] # drops only these hunks of the proposal
---@field reason? string # for the model
---@field askReason? boolean # asks the user for the reason first, in the background

--- ProposalState is where a change stands in its review.
---@alias reasonix.wire.ProposalState "pending" | "accepted" | "rejected" | "withdrawn"

--- Proposal is a change to one file. The texts and hunks come only while it is pending.
---@class reasonix.wire.Proposal: reasonix.wire.FileChange
---@field proposalId string
---@field setId string
---@field setSize integer # how many proposals the set has in all
---@field turnId? string
---@field state reasonix.wire.ProposalState
---@field title string
---@field languageId string
---@field create? boolean # the file does not exist yet
---@field warnings? string[] # to show with a pending change: a doubt about it, or that it can't be undone
---@field original? string
---@field proposed? string
---@field firstLine? integer # set if the file is so large that the two texts are only the part that starts there
---@field hunks? reasonix.wire.Hunk[] # those still undecided, of a changed file

--- Hunk is a run of changed lines, which can be taken or dropped by itself.
---@class reasonix.wire.Hunk
---@field hunkId string
---@field original reasonix.wire.Lines
---@field proposed reasonix.wire.Lines

--- Lines is the lines from start up to end, counted from 0. With none, start is where they would stand.
---@class reasonix.wire.Lines
---@field start integer
---@field end integer

--- ConnectArgs starts the questions that set a model up.
---@class reasonix.wire.ConnectArgs
---@field provider? string # one of the config's, to be given a new key
---@field keepsKey? boolean # the client stores the key itself; needs wait
---@field wait? boolean

--- ConnectResult is the model that was set up.
---@class reasonix.wire.ConnectResult
---@field ref string
---@field provider string
---@field address string
---@field key? string # with keepsKey, if the user typed one

--- PluginAction is what the plugin command does.
---@alias reasonix.wire.PluginAction "list" | "install" | "enable" | "disable" | "update" | "remove"

--- PluginArgs lists or changes the installed plugins. The user is asked for what is left out.
---@class reasonix.wire.PluginArgs
---@field do? reasonix.wire.PluginAction
---@field name? string
---@field source? string # to install or update from: a folder's path or a git URL
---@field wait? boolean

--- PluginResult is the installed plugins after the command.
---@class reasonix.wire.PluginResult
---@field plugins reasonix.wire.InstalledPlugin[]
---@field cancelled? boolean # the user dismissed a question, or did not agree

--- InstalledPlugin is an entry in the list of installed plugins.
---@class reasonix.wire.InstalledPlugin
---@field name string
---@field enabled boolean
---@field origin string # installed, linked or reasonix
---@field version? string
---@field description? string
---@field source? string # where update takes it from
---@field error? string # why it can't be loaded or started

--- StatusArgs asks for the state of the server.
---@class reasonix.wire.StatusArgs
---@field show? boolean # also opens a summary as a Markdown file
---@field runtime? boolean # collects the garbage, and reports what is left

--- Status is the state of the server.
---@class reasonix.wire.Status
---@field version string
---@field plugins reasonix.wire.Plugin[]
---@field mcp? reasonix.wire.MCPServer[]
---@field providers reasonix.wire.Provider[]
---@field models reasonix.wire.Model[]
---@field model string # the default
---@field usage reasonix.wire.Usage
---@field completion reasonix.wire.Completion
---@field nextEdit reasonix.wire.NextEdit
---@field surfaces reasonix.wire.Surface[] # empty in the notification
---@field jobs? reasonix.wire.Job[] # running in the background
---@field config string # the file's path
---@field problem? string # with the config
---@field unusable? string # why the default model can't be called
---@field cause? string # of unusable
---@field provider? string # of unusable
---@field runtime? reasonix.wire.Runtime

--- Runtime is what the server's process holds.
---@class reasonix.wire.Runtime
---@field goroutines integer
---@field heapBytes integer

--- PluginState is how a plugin's process is doing.
---@alias reasonix.wire.PluginState "starting" | "running" | "restarting" | "failed" | "disabled" | "static"

--- Plugin is the state of one plugin.
---@class reasonix.wire.Plugin
---@field name string
---@field state reasonix.wire.PluginState
---@field version? string
---@field description? string
---@field required? boolean
---@field protocol? integer
---@field pid? integer
---@field error? string
---@field warnings? string[]
---@field actions? reasonix.wire.Button[]
---@field hooks? reasonix.wire.Hook[]

--- SurfaceKind tells what a surface's payload is.
---@alias reasonix.wire.SurfaceKind "status" | "card" | "form" | "removed"

--- Surface takes the place of any with the same plugin and id.
---@class reasonix.wire.Surface
---@field plugin string
---@field surfaceId string
---@field kind reasonix.wire.SurfaceKind
---@field payload? reasonix.wire.StatusLine | reasonix.wire.Card | reasonix.wire.Form

--- StatusLine is a short label.
---@class reasonix.wire.StatusLine
---@field label string
---@field detail? string
---@field severity? string # info, warn or error
---@field progress? number # from 0 to 1

--- Card is a panel.
---@class reasonix.wire.Card
---@field title? string
---@field markdown? string
---@field text? string # plain, for when there is no markdown
---@field fields? reasonix.wire.CardField[]
---@field progress? number # from 0 to 1
---@field actions? reasonix.wire.Button[]

--- CardField is one row of a card.
---@class reasonix.wire.CardField
---@field key string
---@field value string

--- Button runs a plugin's action.
---@class reasonix.wire.Button
---@field actionId string
---@field label? string

--- ActionArgs runs a plugin's action.
---@class reasonix.wire.ActionArgs
---@field plugin string
---@field actionId string
---@field args? reasonix.wire.Strings
---@field wait? boolean

--- Strings holds an action's arguments. A value of another type is passed on as its JSON.
---@alias reasonix.wire.Strings table<string, string>

--- ActionResult is a plugin's answer to an action. It comes only with wait.
---@class reasonix.wire.ActionResult
---@field accepted boolean
---@field message? string

--- SubmitArgs answers a surface of the kind form.
---@class reasonix.wire.SubmitArgs
---@field plugin string
---@field surfaceId string
---@field values? reasonix.wire.Values # without it, the form is dismissed

--- PanelArgs shows a card as a Markdown file.
---@class reasonix.wire.PanelArgs
---@field plugin string
---@field surfaceId string

--- PanelResult names the file that shows a card.
---@class reasonix.wire.PanelResult
---@field uri string

--- EventKind tells what an event is. Ignore a kind that you don't know.
---@alias reasonix.wire.EventKind "start" | "text" | "reasoning" | "replace" | "tool" | "toolResult" | "toolOutput" | "todos" | "notice" | "steer" | "retry" | "done" | "stopped" | "error"

--- Event is something that the user sees during a turn.
---@class reasonix.wire.Event
---@field kind reasonix.wire.EventKind
---@field text? string
---@field callId? string
---@field name? string # of the tool
---@field arguments? string # the model's JSON, which may be malformed
---@field subject? string # the call's command, pattern or path, on one line
---@field isError? boolean # absent where an older history does not tell
---@field attached? string[] # of a start, such as "units.js:3-9"
---@field waitMillis? integer # until a retry
---@field todos? reasonix.wire.Todo[] # the whole list
---@field replaces? string[] # with the start of a retry: the turns that give way to it

--- TodoStatus is how far an item of the to-do list has come.
---@alias reasonix.wire.TodoStatus "pending" | "in_progress" | "completed"

--- Todo is an item of the model's to-do list.
---@class reasonix.wire.Todo
---@field content string # one line
---@field status reasonix.wire.TodoStatus

--- TurnEvent is an event of a running chat turn or edit.
---@class reasonix.wire.TurnEvent: reasonix.wire.Event
---@field turnId string
---@field conversationId? string # absent for an edit
---@field model? string
---@field usage? reasonix.wire.Totals
---@field context? reasonix.wire.Context # with done, in a chat
---@field cause? string # of an error, if it is known
---@field provider? string # whose call failed
---@field proposalId? string # of an edit that awaits review
---@field files? reasonix.wire.FileChange[] # with the last event: what the turn's tools changed

--- Context is how full a conversation has made the model's window, in tokens.
---@class reasonix.wire.Context
---@field used integer
---@field window? integer # absent if unknown

--- NoArgs is the argument of a command that takes none.
---@class reasonix.wire.NoArgs
