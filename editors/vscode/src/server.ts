import * as vscode from "vscode";
import { ErrorCodes, LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import { findServer } from "./bootstrap";
import { Client, type Execute } from "./client";
import type { Log } from "./log";
import { offer } from "./rules/keyboard";
import { messageOf, runOwn } from "./text";
import type { Answer, Commands, InlineEdit, Proposal, Question, Status, Suggestion, Surface, TurnEvent } from "./wire";

const maxCrashes = 5;
const crashWindowMs = 3 * 60_000;

export type Run = <K extends keyof Commands>(name: K, argument: Commands[K][0]) => Promise<Commands[K][1]>;

interface Hooks {
  /** Answers a question. The token is cancelled when it is withdrawn or the server ends. */
  ask(question: Question, token: vscode.CancellationToken): Promise<Answer>;
  /** Readies a new process, before any other command reaches it. */
  prepare(run: Run, status: Status): Promise<void>;
  execute: Execute;
}

/** Owns the server's lifetime, and turns its messages into events. */
export class Server {
  /** Absent unless the server is running. */
  status?: Status;
  /** Why the server is down and will stay so. */
  failure?: string;

  private readonly changes = new vscode.EventEmitter<void>();
  private readonly ends = new vscode.EventEmitter<void>();
  private readonly turns = new vscode.EventEmitter<TurnEvent>();
  private readonly proposals = new vscode.EventEmitter<Proposal>();
  private readonly surfaces = new vscode.EventEmitter<Surface>();
  readonly onChange = this.changes.event;
  /** The process is gone, and with it its turns, proposals and surfaces. */
  readonly onEnd = this.ends.event;
  readonly onTurn = this.turns.event;
  readonly onProposal = this.proposals.event;
  readonly onSurface = this.surfaces.event;

  private client?: Client;
  private settled = Promise.resolve();
  private crashes: number[] = [];

  constructor(private readonly context: vscode.ExtensionContext, private readonly log: Log, private readonly hooks: Hooks) {}

  /** Starts a new process in place of any other, and forgets earlier crashes. */
  start(): Promise<void> {
    this.crashes = [];
    return this.relaunch();
  }

  async stop(): Promise<void> {
    await this.release()?.dispose().catch((error: unknown) => this.log.channel.warn(messageOf(error)));
  }

  /** Runs a command, after waiting for a server that is starting. */
  readonly run: Run = async (name, argument) => runner(await this.running())(name, argument);

  async suggest(text: string, uri?: string): Promise<Suggestion[]> {
    const client = await this.running();
    return (await client.sendRequest<{ items: Suggestion[] }>("reasonix/suggest", { text, uri })).items;
  }

  async nextEdit(document: vscode.TextDocument, at: vscode.Position, invoked: boolean, token: vscode.CancellationToken): Promise<InlineEdit | undefined> {
    const params = {
      textDocument: { uri: document.uri.toString(), version: document.version },
      position: { line: at.line, character: at.character },
      context: { triggerKind: invoked ? 1 : 2 },
    };
    const client = await this.running();
    try {
      return (await client.sendRequest<{ edits: InlineEdit[] }>("textDocument/copilotInlineEdit", params, token)).edits[0];
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }
  }

  rejectNextEdit({ uri }: vscode.TextDocument): void {
    void this.client?.sendNotification("reasonix/nextEditRejected", { uri: uri.toString() });
  }

  private async running(): Promise<Client> {
    await this.settled;
    if (!this.client) throw new Error(this.failure ?? "The reasonix-ls server is not running.");
    return this.client;
  }

  private relaunch(): Promise<void> {
    // Ending a process that hangs in its handshake is what lets the queue move.
    const stopped = this.stop();
    return (this.settled = Promise.all([this.settled, stopped])
      .then(() => this.stop())
      .then(() => this.launch())
      .catch((error: unknown) => this.fail(messageOf(error), "Open Settings")));
  }

  private async launch(): Promise<void> {
    this.failure = undefined;
    this.changes.fire();
    const program = await findServer(this.context);
    const crashed = (): void => this.crashed(client, program.command);
    const client = (this.client = new Client(program, this.log, this.hooks.execute, crashed));
    this.listen(client);
    const ended = new Promise<void>((resolve) => {
      const listener = this.onEnd(() => {
        listener.dispose();
        resolve();
      });
    });
    await Promise.race([ended, this.greet(client).catch((error: unknown) => {
      this.log.channel.error(messageOf(error));
      crashed();
    })]);
  }

  private async greet(client: Client): Promise<void> {
    await client.start();
    // The library can't stop a client that is starting. Its commands would keep the next client from registering its own.
    if (client !== this.client) return client.stop();
    const run = runner(client);
    await this.hooks.prepare(run, await run("status", {}));
    const status = await run("status", {});
    if (client === this.client) this.setStatus(status);
  }

  private listen(client: Client): void {
    const on = <T>(method: string, handle: (params: T) => void): void => {
      client.onNotification(method, (params: T) => {
        if (client === this.client) handle(params);
      });
    };
    on<Status>("reasonix/status", (status) => this.status && this.setStatus(status));
    on<TurnEvent>("reasonix/turn", (event) => this.turns.fire(event));
    on<Proposal>("reasonix/proposal", (proposal) => this.proposals.fire(proposal));
    on<Surface>("reasonix/surface", (surface) => this.surfaces.fire(surface));
    client.onRequest("reasonix/question", async (question: Question, withdrawn: vscode.CancellationToken) => {
      const source = new vscode.CancellationTokenSource();
      const listeners = [withdrawn.onCancellationRequested(() => source.cancel()), this.onEnd(() => source.cancel())];
      try {
        return await this.hooks.ask(question, source.token);
      } finally {
        vscode.Disposable.from(source, ...listeners).dispose();
      }
    });
  }

  private setStatus(status: Status): void {
    this.status = status;
    this.changes.fire();
  }

  private release(): Client | undefined {
    const client = this.client;
    if (client) {
      this.client = this.status = undefined;
      this.ends.fire();
      this.changes.fire();
    }
    return client;
  }

  private crashed(client: Client, path: string): void {
    if (client !== this.client) return;
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < crashWindowMs), now];
    if (this.crashes.length < maxCrashes) {
      void this.relaunch();
      return;
    }
    void this.stop();
    this.fail(`The reasonix-ls server (${path}) ended ${maxCrashes} times in 3 minutes, and was not restarted.`, "Restart");
  }

  private fail(message: string, remedy: "Open Settings" | "Restart"): void {
    this.failure = message;
    this.log.channel.error(message);
    this.changes.fire();
    void offer("Error", message, remedy, "Show Log").then((choice) => {
      if (choice === "Open Settings") void vscode.commands.executeCommand("workbench.action.openSettings", "reasonix-ls.server.path");
      else if (choice) void runOwn(choice === "Restart" ? "restartServer" : "showLog");
    });
  }
}

/** Whether the server answered, with a reason why not. */
export function isRefusal(error: unknown): boolean {
  return hasCode(error, LSPErrorCodes.RequestFailed, ErrorCodes.InvalidParams);
}

export function isStopped(error: unknown): boolean {
  return hasCode(error, LSPErrorCodes.RequestCancelled);
}

function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof ResponseError && codes.includes(error.code);
}

function runner(client: Client): Run {
  return async (name, argument) => {
    try {
      return await client.sendRequest("workspace/executeCommand", { command: `reasonix-ls.${name}`, arguments: [argument] });
    } catch (error) {
      // Any other error is the library's word for a connection that has closed.
      const answered = isRefusal(error) || isStopped(error) || hasCode(error, ErrorCodes.InternalError, ErrorCodes.MethodNotFound);
      throw answered ? error : new Error("The server ended before it answered.", { cause: error });
    }
  };
}
