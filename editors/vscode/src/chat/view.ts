import * as vscode from "vscode";
import { attachmentOf, selectedRange, sourceEditor, useCode, watchSource } from "../editor";
import type { Attachment, FromChat, Sending, SetVerb, ToChat } from "../messages";
import { askModel } from "../models";
import { Pending } from "../pending";
import { problemOf, runFix } from "../problems";
import type { DiffControls } from "../review/controls";
import type { Review } from "../review/review";
import { setRows } from "../review/rows";
import { TurnChanges } from "../review/turnchanges";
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
  private readonly changes: TurnChanges;
  /** What was attached before the page had loaded. */
  private attached: Attachment[] = [];
  private readonly approvals = new Pending<Question, Choice>(() => this.drawApprovals());

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly review: Review,
    private readonly diffs: DiffControls,
    private readonly drafts: Drafts,
  ) {
    super(context, "chat");
    this.changes = new TurnChanges(context, server);
    this.conversations = new Conversations(server, context.workspaceState);
    this.turns = new Turns(server, this.conversations, drafts);
    context.subscriptions.push(
      this.conversations.onReset(() => this.drawConversation()),
      this.conversations.onEvent(({ conversation, event }) => {
        if (conversation === this.conversations.current && event.replaces) this.drawConversation();
        else if (conversation === this.conversations.current) this.post({ type: "event", event });
        else if (!["text", "reasoning", "toolOutput"].includes(event.kind)) this.drawApprovals();
      }),
      this.turns.onAsked((conversation) => {
        this.conversations.show(conversation);
        void this.reveal();
      }),
      this.turns.onSteering(() => this.drawSteering()),
      server.onChange(() => this.drawHeader()),
      review.onChange(() => this.drawSets()),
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

  async attach(attachments: Attachment[]): Promise<void> {
    this.attached.push(...attachments);
    this.drawAttached();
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
    this.drawSets();
    this.drawDrafts(this.drafts.draft);
    this.drawAttached();
    this.entered();
  }

  protected override entered(): void {
    // A server that is down shows in the banner, and the next prompt tries again.
    if (this.loaded) this.conversations.refresh().catch(() => undefined);
  }

  protected async receive(message: FromChat): Promise<unknown> {
    switch (message.type) {
      case "send":
        return this.send(message.sending);
      case "draft":
        return (this.drafts.draft = message.text);
      case "open":
        return this.conversations.show(this.conversations.withId(message.conversationId));
      case "stop":
        if (message.turnId) return this.server.run("stop", { turnId: message.turnId });
        return this.turns.stop(message.conversationId ? this.conversations.withId(message.conversationId) : this.conversations.current);
      case "suggest": {
        const items = await this.server.suggest(message.word, sourceEditor()?.document.uri.toString()).catch(() => []);
        return this.post({ type: "suggestions", word: message.word, items });
      }
      case "approve":
        return this.approvals.settle(message.questionId, message.choice);
      case "proposal": {
        const { proposalId, hunkId } = message;
        return message.do === "review" ? this.diffs.focusFile(proposalId, hunkId) : this.review.decide(message.do, proposalId, hunkId);
      }
      case "set":
        return this.actOnSet(message.do, message.setId);
      case "changes":
        return this.changes.show({ conversationId: this.conversations.current.id, turnId: message.turnId }, message.uri);
      case "undo":
        return this.turns.undo(this.conversations.current, message.turnId);
      case "copy":
      case "insert":
        return useCode(message);
      case "fix":
        return runFix(message.fix, message.provider);
      case "attach":
      case "stopJob":
      case "pickModel":
      case "getStarted":
        return runOwn(message.type);
    }
  }

  private async send(sending: Sending): Promise<void> {
    if (!sending.pickModel) return this.turns.send(sending);
    const model = await askModel(this.server, "Ask again with", true);
    if (model) await this.turns.send(sending, model);
  }

  private actOnSet(verb: SetVerb, setId: string): Promise<void> {
    if (verb === "review") return this.diffs.focusSet(setId);
    if (verb === "rejectWithReason") return this.review.rejectWithReason(setId);
    return verb === "reject" ? this.review.rejectSet(setId) : this.review.acceptSet(setId, verb === "acceptRest");
  }

  private conversationOf({ turnId = "" }: Question): Conversation {
    return this.conversations.running().find(({ running }) => running.has(turnId)) ?? this.conversations.current;
  }

  private drawConversation(): void {
    this.post({ type: "reset", events: this.conversations.current.events });
    this.drawSteering();
    this.drawApprovals();
  }

  private drawHeader(): void {
    const { status } = this.server;
    const editor = sourceEditor();
    const context = editor && attachmentOf(editor.document.uri, selectedRange(editor));
    const restricted = vscode.workspace.isTrusted ? undefined : { text: "This workspace is not trusted, so the model has no tools.", fix: "trust" };
    const problem = problemOf(this.server) ?? restricted;
    this.post({ type: "header", header: { model: status?.unusable ? "No model" : status?.model, today: status?.usage.today, problem, context, jobs: status?.jobs?.length ?? 0 } });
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

  private drawSets(): void {
    const turns = new Set(this.conversations.running().flatMap(({ running }) => [...running]));
    this.post({ type: "sets", sets: setRows(this.review.list(), turns) });
  }

  private drawSteering(): void {
    this.post({ type: "steering", prompts: this.turns.steering(this.conversations.current) });
  }

  private drawAttached(): void {
    if (this.loaded) this.post({ type: "attach", attachments: this.attached.splice(0) });
  }

  private drawDrafts(draft?: string): void {
    if (this.loaded) this.post({ type: "drafts", draft, recalled: this.drafts.recalled, returned: this.drafts.takeReturned() });
  }
}
