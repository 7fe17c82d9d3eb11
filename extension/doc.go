// Package extension holds the wire types of the Reasonix Extension Protocol and
// the Go SDK for writing sidecars.
//
// A sidecar is a program that a host starts and talks to over stdin and stdout.
// Create a [Client], register handlers, and call [Client.Serve]:
//
//   - [Client.OnInitialize] declares what the sidecar does.
//   - [Client.OnIntercept] rules on a point: [Allow], [Modify] or [Consume].
//   - [Client.OnEvent] watches points without holding them up.
//   - [Client.OnProvide] streams a model's answer.
//   - [Client.OnTool] runs a tool for the model.
//   - [Client.Publish] and [Client.Ask] reach the user, whose buttons and forms
//     come back through [Client.OnAction] and [Client.OnSubmit].
//   - [Client.OnInferenceDone] hears how each model call ended.
//   - [Client.Complete] asks the user's model.
//   - [Client.ReadDocument], [Client.ProposeEdit] and [Client.PublishDiagnostics]
//     work on the editor's documents.
//   - [Client.OnMentionResolve] gives the text of a mention.
//
// The client speaks protocol 1 or 2, whichever the host opens with, so one
// binary serves both reasonix-ls and Reasonix. Under Reasonix it leaves out what
// only reasonix-ls has, such as the editor points, and a call that needs such a
// feature fails with [ErrUnsupported]. Package extensiontest is a fake host for
// unit tests.
//
// Handlers run concurrently, except that events arrive one at a time and in
// order. A handler's context ends when the sidecar stops. A handler's panic is
// written to the standard logger and reported to the host as an error.
//
// [ListenAndServe] serves on a socket instead, so that a sidecar can be started
// under a debugger.
//
// Stdout belongs to the protocol. Log to stderr, which the host copies to its
// own log.
package extension
