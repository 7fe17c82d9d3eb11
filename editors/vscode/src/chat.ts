import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import { describeSelection, placeOf, sourceEditor, useCode } from "./editor";
import type { FromChat, ToChat } from "./messages";
import { Pending } from "./pending";
import type { Question, TurnEvent } from "./protocol";
import type { Review } from "./review";
import type { Server } from "./server";
import { runOwn } from "./text";
import { Transcripts } from "./transcripts";
import { View } from "./view";

/** The Chat view, which shows one conversation at a time. */
export class Chat extends View<ToChat, FromChat> {
  private readonly transcripts = new Transcripts();
  private readonly approvals = new Pending<Question, string>(() => this.drawApprovals());
  private current?: string;
  private opening?: Promise<string>;

  constructor(context: vscode.ExtensionContext, private readonly server: Server, private readonly review: Review) {
    super(context, "chat");
    context.subscriptions.push(
      server.onTurn((event) => this.follow(event)),
      server.onEnd(() => this.abandon()),
      server.onChange(() => this.drawHeader()),
      review.onChange(() => this.drawProposals()),
      vscode.window.onDidChangeActiveTextEditor(() => this.drawHeader()),
      vscode.window.onDidChangeTextEditorSelection(() => this.drawHeader()),
    );
  }

  async focus(): Promise<void> {
    await this.reveal(true);
    this.post({ type: "focus" });
  }

  async startNew(): Promise<void> {
    this.show((await this.server.run("chat", { new: true })).conversationId);
    await this.focus();
  }

  async resume(conversationId: string): Promise<void> {
    const stored = await this.server.run("history", { do: "read", conversationId });
    await this.server.run("chat", { conversationId });
    this.transcripts.restore(conversationId, stored?.turns ?? []);
    this.show(conversationId);
    await this.focus();
  }

  deleted(conversationId: string): void {
    if (conversationId === this.current) this.show(undefined);
  }

  /** Asks for a tool's approval in its conversation, and resolves to the option chosen. */
  approve(question: Question, token: vscode.CancellationToken): Promise<string | undefined> {
    this.show(this.transcripts.running.get(question.turnId ?? "") ?? this.current);
    void this.reveal();
    return this.approvals.wait(question.questionId, question, token);
  }

  protected draw(): void {
    this.post({ type: "reset", events: this.transcripts.of(this.current) });
    this.drawHeader();
    this.drawApprovals();
    this.drawProposals();
  }

  protected async receive(message: FromChat): Promise<unknown> {
    switch (message.type) {
      case "send":
        return this.send(message.text, message.attach);
      case "stop":
        return Promise.all(this.transcripts.runningIn(this.current).map((turnId) => this.server.run("stop", { turnId })));
      case "suggest": {
        const items = this.server.status ? await this.server.suggest(message.word, sourceEditor()?.document.uri.toString()) : [];
        return this.post({ type: "suggestions", word: message.word, items });
      }
      case "approve":
        return this.approvals.settle(message.questionId, message.choice);
      case "proposal":
        return this.review[message.do](message.proposalId);
      case "copy":
      case "insert":
        return useCode(message);
      case "pickModel":
      case "getStarted":
        return runOwn(message.type);
    }
  }

  private async send(prompt: string, attach: boolean): Promise<void> {
    const editor = sourceEditor();
    const place = editor && placeOf(editor);
    try {
      const conversationId = this.current ?? (await (this.opening ??= this.open()));
      await this.server.run("ask", { prompt, conversationId, near: place?.uri, ...(attach && place), wait: true });
    } catch (error) {
      const code = error instanceof ResponseError ? error.code : undefined;
      // The turn's last event has told the user of these.
      if (code === LSPErrorCodes.RequestFailed || code === LSPErrorCodes.RequestCancelled) return;
      this.post({ type: "unsent", text: prompt });
      throw error;
    }
  }

  private async open(): Promise<string> {
    try {
      const { conversationId } = await this.server.run("chat", { new: true });
      this.show(conversationId);
      return conversationId;
    } finally {
      this.opening = undefined;
    }
  }

  private follow(event: TurnEvent): void {
    const id = event.conversationId;
    if (!id) return;
    if (event.kind === "start") {
      this.show(id);
      if (!this.visible) void this.reveal();
    }
    this.transcripts.add(id, event);
    if (id === this.current) this.post({ type: "event", event });
  }

  private abandon(): void {
    // A conversation without a finished turn was never stored, so the next process won't know it.
    const stored = this.transcripts.of(this.current).some((event) => event.kind === "done");
    for (const [turnId, conversationId] of [...this.transcripts.running]) {
      this.follow({ turnId, conversationId, kind: "error", text: "The server ended before the answer did." });
    }
    if (!stored) this.current = undefined;
  }

  private show(conversationId: string | undefined): void {
    if (conversationId === this.current) return;
    this.current = conversationId;
    this.transcripts.keepOnly(conversationId);
    this.draw();
  }

  private drawHeader(): void {
    const { status, failure } = this.server;
    const editor = sourceEditor();
    const context = editor && { label: describeSelection(editor), selection: !editor.selection.isEmpty };
    const restricted = vscode.workspace.isTrusted ? undefined : "This workspace is not trusted, so the model has no tools.";
    const problem = failure ?? status?.problem ?? restricted;
    this.post({ type: "header", header: { model: status?.model, today: status?.usage.today, problem, context } });
  }

  private drawApprovals(): void {
    const questions = this.approvals.list();
    this.setWaiting(questions.length);
    this.post({ type: "approvals", questions });
  }

  private drawProposals(): void {
    this.post({ type: "proposals", proposals: this.review.list().map(({ proposalId, name }) => ({ proposalId, name })) });
  }
}
