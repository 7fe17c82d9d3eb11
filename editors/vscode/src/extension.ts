import * as vscode from "vscode";
import { addToPath } from "./bootstrap";
import { Chat } from "./chat/view";
import { registerCommands } from "./commands";
import { Connector } from "./connect";
import { attachmentOf } from "./editor";
import { Keys } from "./keys/keys";
import { Log } from "./log";
import { NextEdits } from "./nextedit/nextedit";
import { Bundled } from "./plugins/bundled";
import { PluginManager } from "./plugins/manager";
import { Plugins } from "./plugins/view";
import { Questions } from "./questions";
import { DiffControls } from "./review/controls";
import { Review } from "./review/review";
import { SelectionEdits } from "./review/selection";
import { Drafts } from "./rules/drafts";
import { asking, watchKeyboard } from "./rules/keyboard";
import { Server } from "./server";
import { tickSteps, welcome } from "./setup";
import { StatusBar } from "./statusbar";
import { Steps } from "./steps";
import { messageOf, runOwn } from "./text";
import type { AskArgs, EditArgs } from "./wire";

let active: { server: Server; drafts: Drafts } | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = new Log();
  const logged = (error: unknown): void => log.channel.error(messageOf(error));
  const drafts = new Drafts(context.workspaceState);
  const keys = new Keys(context, logged);
  const server: Server = new Server(context, log, {
    ask: (question, token) => questions.ask(question, token),
    prepare: (run, status) => keys.prepare(run, status).catch(logged),
    execute: (command, argument, send) => execute(chat, command, argument, send),
  });
  const review = new Review(context, server, drafts);
  const diffs = new DiffControls(context, review);
  const chat = new Chat(context, server, review, diffs, drafts);
  const steps = new Steps(context);
  const bundled = new Bundled(context);
  const questions = new Questions(chat, new Plugins(context, server, log, bundled, drafts), steps);
  const connector = new Connector(server, steps, keys);
  const plugins = new PluginManager(server, steps, bundled);
  addToPath(context);
  registerCommands(context, { server, chat, diffs, edits: new SelectionEdits(server, drafts), keys, connector, plugins, log });

  context.subscriptions.push(
    log,
    watchKeyboard(),
    new StatusBar(server, review),
    new NextEdits(server),
    server.onChange(() => {
      if (!server.status) return;
      keys.follow(server.status).catch(logged);
      tickSteps(server.status);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.start()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("reasonix-ls.server.path") && server.start()),
  );
  active = { server, drafts };
  void server.start().then(() => server.status && welcome(context));
}

export function deactivate(): Promise<void> | undefined {
  active?.drafts.close();
  return active?.server.stop();
}

/** Runs one of the server's commands for a code action. */
function execute(chat: Chat, command: string, argument: unknown, send: () => unknown): unknown {
  const { prompt, instruction, uri, range, wait } = (argument ?? {}) as AskArgs & Partial<EditArgs>;
  if (command === "reasonix-ls.ask" && prompt) {
    return chat.turns.sendFromEditor({ text: prompt, attachment: uri ? attachmentOf(vscode.Uri.parse(uri), range) : undefined }, send);
  }
  if (command === "reasonix-ls.edit" && !instruction && !wait) return runOwn("editSelection");
  return wait ? send() : asking(send);
}
