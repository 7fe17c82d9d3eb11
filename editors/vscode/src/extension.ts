import * as vscode from "vscode";
import { Chat } from "./chat";
import { plainRange, sourceEditor } from "./editor";
import { showHistory } from "./history";
import { Keys } from "./keys";
import { Log } from "./log";
import { Plugins } from "./plugins";
import { Questions } from "./questions";
import { Review } from "./review";
import { Server } from "./server";
import { enableSecretGuard, isGuarded, openConfig, openWalkthrough, welcome } from "./setup";
import { StatusBar } from "./statusbar";
import { messageOf, reporting } from "./text";

let active: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = new Log();
  const logged = (error: unknown): void => log.channel.error(messageOf(error));
  const keys = new Keys(context.secrets);
  const server: Server = new Server(context, log, {
    ask: (question, token) => questions.ask(question, token),
    prepare: (run, status) => keys.prepare(run, status).catch(logged),
  });
  const review = new Review(context, server);
  const chat = new Chat(context, server, review);
  const questions = new Questions(chat, new Plugins(context, server, log));

  // These names differ from the server's, which the language client registers.
  const commands: Record<string, (argument?: unknown) => unknown> = {
    openChat: () => chat.focus(),
    newChat: () => chat.startNew(),
    showHistory: () => showHistory(server, chat),
    stopAll: () => server.run("stop", {}),
    editSelection: () => editSelection(server),
    acceptEdit: (diff) => review.accept(diff),
    rejectEdit: (diff) => review.reject(diff),
    reviewEdit: () => review.review(),
    toggleGhostText: () => server.run("completion", {}),
    pickModel: () => server.run("model", {}),
    enterKey: () => keys.enter(server.run),
    forgetKey: () => keys.forget(server.run),
    enableSecretGuard: () => enableSecretGuard(context, server),
    openConfig: () => openConfig(context, server),
    reloadPlugins: () => server.run("reload", {}),
    showLastRequest: () => server.run("lastRequest", {}),
    showLog: () => log.channel.show(),
    restartServer: () => server.start(),
    getStarted: () => openWalkthrough(context),
  };

  context.subscriptions.push(
    log,
    new StatusBar(server, review),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`reasonix-ls.${name}`, (argument?: unknown) => reporting(() => run(argument)))),
    server.onChange(() => {
      if (!server.status) return;
      keys.sync(server.run, server.status).catch(logged);
      void vscode.commands.executeCommand("setContext", "reasonix-ls.guarded", isGuarded(server));
    }),
    context.secrets.onDidChange(({ key }) => keys.changed(server.run, key).catch(logged)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.start()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("reasonix-ls.server.path") && server.start()),
  );
  active = server;
  void server.start().then(() => server.status && welcome(context));
}

export function deactivate(): Promise<void> | undefined {
  return active?.stop();
}

function editSelection(server: Server): Promise<unknown> {
  const editor = sourceEditor();
  if (!editor) throw new Error("Open a file, and select the code to edit.");
  return server.run("edit", { uri: editor.document.uri.toString(), range: plainRange(editor.selection) });
}
