import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { Program } from "./bootstrap";
import { editorFeatures } from "./features";
import { applyEdit } from "./features/files";
import type { Log } from "./log";
import { serverSettings } from "./settings";
import { withoutLinks } from "./text";

/** The connection to one server process. It neither restarts nor reports its own end. */
export class Client extends lsp.LanguageClient {
  constructor({ command, cwd }: Program, log: Log, closed: () => void) {
    super("reasonix-ls", "Reasonix LS", { command, options: { cwd } }, {
      documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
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
  const text = withoutLinks(message);
  if (type === lsp.MessageType.Error) void vscode.window.showErrorMessage(text);
  else if (type === lsp.MessageType.Warning) void vscode.window.showWarningMessage(text);
  else void vscode.window.showInformationMessage(text);
}
