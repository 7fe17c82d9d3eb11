// Package wire has every command's argument and result, and every reasonix/…
// message, as docs/lsp-extensions.md describes them. The editor clients' types
// are generated from it, comments included. A member that is tagged omitzero or
// omitempty is optional there.
//
// It is part of reasonix-ls and not for outside use.
package wire

//go:generate go run ../../tools/wiregen

// Command names a command of workspace/executeCommand, which takes one A and answers an R.
type Command[A, R any] string

// Notification names a notification with the params P.
type Notification[P any] string

// Request names a request with the params P and the result R.
type Request[P, R any] string

// The commands.
const (
	CmdAsk         Command[AskArgs, Asked]                     = "reasonix-ls.ask"
	CmdRetry       Command[RetryArgs, Asked]                   = "reasonix-ls.retry"
	CmdChat        Command[ChatArgs, ChatResult]               = "reasonix-ls.chat"
	CmdSend        Command[SendArgs, Asked]                    = "reasonix-ls.send"
	CmdHistory     Command[HistoryArgs, *HistoryResult]        = "reasonix-ls.history"
	CmdStop        Command[StopArgs, Null]                     = "reasonix-ls.stop"
	CmdEdit        Command[EditArgs, EditResult]               = "reasonix-ls.edit"
	CmdAccept      Command[AcceptArgs, Null]                   = "reasonix-ls.accept"
	CmdReject      Command[RejectArgs, Null]                   = "reasonix-ls.reject"
	CmdChanges     Command[ChangesArgs, ChangesResult]         = "reasonix-ls.changes"
	CmdUndo        Command[ChangesArgs, UndoResult]            = "reasonix-ls.undo"
	CmdAction      Command[ActionArgs, *ActionResult]          = "reasonix-ls.action"
	CmdQuickFix    Command[QuickFixArgs, QuickFixResult]       = "reasonix-ls.quickFix"
	CmdSubmit      Command[SubmitArgs, Null]                   = "reasonix-ls.submit"
	CmdPanel       Command[PanelArgs, PanelResult]             = "reasonix-ls.panel"
	CmdAnswer      Command[AnswerArgs, Null]                   = "reasonix-ls.answer"
	CmdPermissions Command[PermissionsArgs, PermissionsResult] = "reasonix-ls.permissions"
	CmdJobs        Command[JobsArgs, JobsResult]               = "reasonix-ls.jobs"
	CmdStatus      Command[StatusArgs, Status]                 = "reasonix-ls.status"
	CmdReload      Command[NoArgs, Null]                       = "reasonix-ls.reload"
	CmdModel       Command[ModelArgs, *Model]                  = "reasonix-ls.model"
	CmdSetKey      Command[SetKeyArgs, Null]                   = "reasonix-ls.setKey"
	CmdConnect     Command[ConnectArgs, *ConnectResult]        = "reasonix-ls.connect"
	CmdPlugin      Command[PluginArgs, *PluginResult]          = "reasonix-ls.plugin"
	CmdCompletion  Command[CompletionArgs, Completion]         = "reasonix-ls.completion"
	CmdComplete    Command[CompleteArgs, Null]                 = "reasonix-ls.complete"
	CmdLastRequest Command[NoArgs, LastRequestResult]          = "reasonix-ls.lastRequest"
)

// The commands of next-edit prediction.
const (
	CmdNextEdit         Command[NextEditArgs, Null] = "reasonix-ls.nextEdit"
	CmdNextEditAccepted Command[LastNextEdit, Null] = "reasonix-ls.nextEditAccepted"
)

// The messages that the server sends to a rich client.
const (
	MsgTurn      Notification[TurnEvent]   = "reasonix/turn"
	MsgProposal  Notification[Proposal]    = "reasonix/proposal"
	MsgSurface   Notification[Surface]     = "reasonix/surface"
	MsgStatus    Notification[Status]      = "reasonix/status"
	MsgWithdrawn Notification[Withdrawn]   = "reasonix/withdrawn"
	MsgQuestion  Request[Question, Answer] = "reasonix/question"
)

// The requests that the server sends to a rich client which lists their [Feature].
const (
	MsgFiles       Request[FilesParams, FilesResult]             = "reasonix/files"
	MsgDiagnostics Request[DiagnosticsParams, DiagnosticsResult] = "reasonix/diagnostics"
	MsgSymbols     Request[SymbolsParams, SymbolsResult]         = "reasonix/symbols"
)

// The messages that a client sends to the server.
const (
	MsgSuggest          Request[SuggestParams, SuggestResult]       = "reasonix/suggest"
	MsgInlineEdit       Request[InlineEditParams, InlineEditResult] = "textDocument/copilotInlineEdit"
	MsgNextEditRejected Notification[LastNextEdit]                  = "reasonix/nextEditRejected"
)

// NoArgs is the argument of a command that takes none.
type NoArgs struct{}

// Null is the result of a command that has none. It is always nil.
type Null = *struct{}

// listOf converts each item.
func listOf[From, To any](items []From, convert func(From) To) []To {
	list := make([]To, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}
