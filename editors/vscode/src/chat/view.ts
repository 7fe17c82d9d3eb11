import * as vscode from "vscode";
import { attachmentOf, selectedRange, sourceEditor, useCode, watchSource } from "../editor";
import type { FromChat, ToChat } from "../messages";
import { Pending } from "../pending";
import { problemOf, runFix } from "../problems";
import type { Review } from "../review/review";
import type { Drafts } from "../rules/drafts";
import { offer } from "../rules/keyboard";
import type { Server } from "../server";
import { runOwn } from "../text";
import { View } from "../view";
import type { Choice, Question } from "../wire";
import { Conversation } from "./conversation";
import { Conversations } from "./conversations";
import { Turns } from "./turns";

/** The Chat view, which shows one conversation at a time. */
export class Chat extends View<ToChat, FromChat> {
  readonly turns: Turns;
  private readonly conversations: Conversations;
  private readonly approvals = new Pending<Question, Choice>(() => this.drawApprovals());

  constructor(context: vscode.ExtensionContext, private readonly server: Server, private readonly review: Review, private readonly drafts: Drafts) {
    super(context, "chat");
    this.conversations = new Conversations(server, context.workspaceState);
    this.turns = new Turns(server, this.conversations, drafts);
    context.subscriptions.push(
      this.conversations.onReset(() => this.drawConversation()),
      this.conversations.onEvent(({ conversation, event }) => {
        if (conversation === this.conversations.current) this.post({ type: "event", event });
        else if (event.kind !== "text" && event.kind !== "reasoning") this.drawApprovals();
      }),
      this.turns.onAsked((conversation) => {
        this.conversations.show(conversation);
        void this.reveal();
      }),
      server.onChange(() => this.drawHeader()),
      review.onChange(() => this.drawProposals()),
      drafts.onChange(() => this.drawDrafts()),
      watchSource(() => this.drawHeader()),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.entered()),
    );
  }

  override async focus(): Promise<void> {
    await super.focus();
    if (this.focused) this.post({ type: "focus" });
  }

  async startNew(): Promise<void> {
    this.conversations.show(new Conversation());
    this.post({ type: "newChat" });
    await this.focus();
  }

  async resume(conversationId: string): Promise<void> {
    await this.conversations.resume(conversationId);
    await this.focus();
  }

  deleted(conversationId: string): void {
    this.drafts.forget(conversationId);
    if (conversationId === this.conversations.current.id) this.conversations.show(new Conversation());
  }

  /** Asks for a tool's approval in its conversation, and resolves to the option chosen. */
  approve(question: Question, token: vscode.CancellationToken): Promise<Choice | undefined> {
    if (!this.visible) {
      void offer("Information", `The chat waits for your approval: ${question.title}`, "Open Chat").then((open) => {
        if (!open) return;
        this.conversations.show(this.conversationOf(question));
        return this.focus();
      });
    }
    return this.approvals.wait(question.questionId, question, token);
  }

  protected draw(): void {
    this.drawConversation();
    this.drawHeader();
    this.drawProposals();
    this.drawDrafts(this.drafts.draft);
    this.entered();
  }

  protected override entered(): void {
    // A server that is down shows in the banner, and the next prompt tries again.
    if (this.loaded) this.conversations.refresh().catch(() => undefined);
  }

  protected async receive(message: FromChat): Promise<unknown> {
    switch (message.type) {
      case "send":
        return this.turns.send(message.prompt);
      case "draft":
        return (this.drafts.draft = message.text);
      case "open":
        return this.conversations.show(this.conversations.withId(message.conversationId));
      case "stop":
        return this.turns.stop(message.conversationId ? this.conversations.withId(message.conversationId) : this.conversations.current);
      case "suggest": {
        const items = await this.server.suggest(message.word, sourceEditor()?.document.uri.toString()).catch(() => []);
        return this.post({ type: "suggestions", word: message.word, items });
      }
      case "approve":
        return this.approvals.settle(message.questionId, message.choice);
      case "proposal":
        return message.do === "review" ? this.review.focus(message.proposalId) : this.review.decide(message.do, message.proposalId);
      case "set":
        return message.do === "acceptRest"
          ? this.server.run("accept", { setId: message.setId, rest: true })
          : this.server.run(message.do, { setId: message.setId });
      case "copy":
      case "insert":
        return useCode(message);
      case "fix":
        return runFix(message.fix, message.provider);
      case "pickModel":
      case "getStarted":
        return runOwn(message.type);
    }
  }

  private conversationOf({ turnId = "" }: Question): Conversation {
    return this.conversations.running().find(({ running }) => running.has(turnId)) ?? this.conversations.current;
  }

  private drawConversation(): void {
    this.post({ type: "reset", events: this.conversations.current.events });
    this.drawApprovals();
  }

  private drawHeader(): void {
    const { status } = this.server;
    const editor = sourceEditor();
    const context = editor && attachmentOf(editor.document.uri, selectedRange(editor));
    const restricted = vscode.workspace.isTrusted ? undefined : { text: "This workspace is not trusted, so the model has no tools.", fix: "trust" };
    this.post({ type: "header", header: { model: status?.model, today: status?.usage.today, problem: problemOf(this.server) ?? restricted, context } });
  }

  /** Draws the approvals of the conversation that is shown, and a row for each other one that runs. */
  private drawApprovals(): void {
    const { current } = this.conversations;
    const all = this.approvals.list();
    const waitingIn = (conversation: Conversation): Question[] => all.filter((question) => this.conversationOf(question) === conversation);
    const others = this.conversations.running().filter((other) => other !== current);
    this.setWaiting(all.length);
    this.post({ type: "approvals", questions: waitingIn(current) });
    this.post({ type: "elsewhere", conversations: others.map((other) => ({ conversationId: other.id ?? "", title: other.title, waiting: waitingIn(other).length > 0 })) });
  }

  private drawProposals(): void {
    const turns = new Set(this.conversations.running().flatMap(({ running }) => [...running]));
    const proposals = this.review.list().map(({ proposalId, name, setId, turnId = "", warnings = [] }) =>
      ({ proposalId, name, setId, warnings, inChat: turns.has(turnId) }));
    this.post({ type: "proposals", proposals });
  }

  private drawDrafts(draft?: string): void {
    if (this.loaded) this.post({ type: "drafts", draft, recalled: this.drafts.recalled, returned: this.drafts.takeReturned() });
  }
}
