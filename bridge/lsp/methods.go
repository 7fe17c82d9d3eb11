// Package lsp has the names and shapes of LSP 3.18 that the bridge shares. The server
// uses few of them, and a library of them all would add over a megabyte to the program.
//
// It is part of reasonix-ls and not for outside use.
package lsp

// The methods.
const (
	MethodCancelRequest                      = "$/cancelRequest"
	MethodClientRegisterCapability           = "client/registerCapability"
	MethodExit                               = "exit"
	MethodInitialize                         = "initialize"
	MethodInitialized                        = "initialized"
	MethodProgress                           = "$/progress"
	MethodShutdown                           = "shutdown"
	MethodTextDocumentCodeAction             = "textDocument/codeAction"
	MethodTextDocumentCompletion             = "textDocument/completion"
	MethodTextDocumentDidChange              = "textDocument/didChange"
	MethodTextDocumentDidClose               = "textDocument/didClose"
	MethodTextDocumentDidOpen                = "textDocument/didOpen"
	MethodTextDocumentDidSave                = "textDocument/didSave"
	MethodTextDocumentInlineCompletion       = "textDocument/inlineCompletion"
	MethodTextDocumentPublishDiagnostics     = "textDocument/publishDiagnostics"
	MethodWindowLogMessage                   = "window/logMessage"
	MethodWindowShowDocument                 = "window/showDocument"
	MethodWindowShowMessage                  = "window/showMessage"
	MethodWindowShowMessageRequest           = "window/showMessageRequest"
	MethodWindowWorkDoneProgressCancel       = "window/workDoneProgress/cancel"
	MethodWindowWorkDoneProgressCreate       = "window/workDoneProgress/create"
	MethodWorkspaceApplyEdit                 = "workspace/applyEdit"
	MethodWorkspaceConfiguration             = "workspace/configuration"
	MethodWorkspaceDidChangeConfiguration    = "workspace/didChangeConfiguration"
	MethodWorkspaceDidChangeWatchedFiles     = "workspace/didChangeWatchedFiles"
	MethodWorkspaceDidChangeWorkspaceFolders = "workspace/didChangeWorkspaceFolders"
	MethodWorkspaceExecuteCommand            = "workspace/executeCommand"
)
