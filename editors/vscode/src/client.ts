import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { Program } from "./bootstrap";
import { sourceSchemes } from "./editor";
import { editorFeatures } from "./features";
import { applyEdit } from "./features/files";
import type { Log } from "./log";
import { offer, showForServer } from "./rules/keyboard";
import { serverSettings } from "./settings";

/** Runs one of the server's commands for VS Code, in a way of its own or with `send`. */
export type Execute = (command: string, argument: unknown, send: () => unknown) => unknown;

/** The connection to one server process. It neither restarts nor reports its own end. */
export class Client extends lsp.LanguageClient {
  constructor({ command, cwd }: Program, log: Log, execute: Execute, closed: () => void) {
    super("reasonix-ls", "Reasonix LS", { command, options: { cwd } }, {
      documentSelector: sourceSchemes.map((scheme) => ({ scheme })),
      initializationOptions: { untrusted: !vscode.workspace.isTrusted },
      initializationFailedHandler: () => false,
      outputChannel: log.channel,
      stdioOptions: { stdout: (stream) => log.follow(stream), stderr: (stream) => log.follow(stream) },
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => {
          // By then the library has withdrawn this process's commands and providers.
          setTimeout(closed);
          return { action: lsp.CloseAction.DoNotRestart, handled: true };
        },
      },
      middleware: {
        executeCommand: (command, args, next) => execute(command, args[0], () => next(command, args)),
        window: {
          showDocument: (params, token, next) => showForServer(vscode.Uri.parse(params.uri), async () => next(params, token))
            .then(() => ({ success: true }), () => ({ success: false })),
        },
        workspace: {
          handleApplyEdit: (params, next) =>
            applyEdit(params, async () => (await next(params, new vscode.CancellationTokenSource().token)) as lsp.ApplyWorkspaceEditResult),
          configuration: ({ items }) => items.map(serverSettings),
          didChangeConfiguration: () =>
            this.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: { "reasonix-ls": serverSettings() } }),
        },
      },
    });
    this.registerFeature(editorFeatures(this));
    this.onNotification(lsp.ShowMessageNotification.type, showMessage);
  }

  /** Only logs, where the library would show several notifications for one fault. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

function showMessage({ type, message }: lsp.ShowMessageParams): void {
  void offer(type === lsp.MessageType.Error ? "Error" : type === lsp.MessageType.Warning ? "Warning" : "Information", message);
}
