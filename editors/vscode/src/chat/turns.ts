import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { sourceEditor } from "../editor";
import type { ChatEvent, Prompt, Sending } from "../messages";
import { endsTurn } from "../protocol";
import type { Drafts } from "../rules/drafts";
import { isRefusal, type Server } from "../server";
import { messageOf } from "../text";
import type { Conversation } from "./conversation";
import type { Conversations } from "./conversations";

/** A prompt that has not started or joined a turn. One from a code action has no conversation yet. */
interface Sent extends Sending { conversation?: Conversation; model?: string }

/** Sends prompts, follows their turns, and gives back those that got no answer. */
export class Turns {
  private readonly sent = new Set<Sent>();
  private readonly running = new Map<string, { prompts: Prompt[]; queued: boolean }>();
  private readonly undoing = new Set<string>();
  private readonly starts = new vscode.EventEmitter<Conversation>();
  private readonly waits = new vscode.EventEmitter<void>();
  /** A turn has started that the user asked for outside the chat. */
  readonly onAsked = this.starts.event;
  /** What `steering` lists may have changed. */
  readonly onSteering = this.waits.event;

  constructor(private readonly server: Server, private readonly conversations: Conversations, private readonly drafts: Drafts) {
    server.onTurn((event) => event.conversationId && this.follow(conversations.withId(event.conversationId), event));
    server.onEnd(() => {
      for (const conversation of conversations.running()) {
        for (const turnId of [...conversation.running]) this.follow(conversation, { turnId, kind: "error", text: "The server ended before the answer did." });
      }
    });
  }

  /** The prompts that wait to join the conversation's running turn. */
  steering(conversation: Conversation): string[] {
    return [...this.sent].filter((sent) => sent.steer && sent.conversation === conversation).map(({ prompt }) => prompt.text);
  }

  /** Resolves when the turn has ended. A failure shows in the conversation. */
  async send(sending: Sending, model?: string): Promise<void> {
    const { prompt } = sending;
    const conversation = this.conversations.current;
    const sent = { ...sending, conversation, model };
    this.sent.add(sent);
    this.drafts.sending(prompt);
    this.waits.fire();
    try {
      if (!sent.replaces) conversation.forgetFailedRetry();
      const conversationId = await this.conversations.prepare(conversation);
      this.drafts.sentIn(prompt, conversationId);
      if (!(await this.retry(sent, conversation))) await this.ask(sent, conversationId);
      if (this.sent.delete(sent)) this.drafts.answered(prompt);
    } catch (error) {
      // A turn that started has told of its own end.
      if (!this.sent.has(sent)) return;
      const turnId = randomUUID();
      this.follow(conversation, { turnId, kind: "start", text: prompt.text, local: true });
      this.follow(conversation, { turnId, kind: "error", text: messageOf(error) });
    } finally {
      this.waits.fire();
    }
  }

  /** Runs a code action's `ask`, and shows its turn. */
  async sendFromEditor<T>(prompt: Prompt, ask: () => T): Promise<Awaited<T>> {
    const sent = { prompt };
    this.sent.add(sent);
    try {
      return await ask();
    } catch (error) {
      this.sent.delete(sent);
      throw error;
    }
  }

  async stop({ running }: Conversation): Promise<void> {
    // The last goes first, or a queued turn would start when the one before it stops.
    await Promise.all([...running].reverse().map((turnId) => this.server.run("stop", { turnId })));
  }

  /** Takes back a turn's changes to files, and shows those that are left. */
  async undo(conversation: Conversation, turnId: string): Promise<void> {
    if (this.undoing.has(turnId)) return;
    this.undoing.add(turnId);
    const turn = { conversationId: conversation.id, turnId };
    await this.server.run("undo", turn).finally(() => this.undoing.delete(turnId));
    const { files } = await this.server.run("changes", turn);
    this.conversations.add(conversation, { turnId, kind: "notice", notUndone: files.map(({ uri }) => uri) });
  }

  private async ask({ prompt, steer, model }: Sent, conversationId: string): Promise<void> {
    const { uri, range } = prompt.attachment ?? {};
    const attach = prompt.extras?.map(({ label, uri, text }) => (uri ? { uri } : { name: label, text }));
    const near = sourceEditor()?.document.uri.toString();
    await this.server.run("ask", { prompt: prompt.text, conversationId, near, uri, range, attach, steer, model, wait: true });
  }

  /** Reports whether the server had the turn to replace. A failed one may never have reached it, or have gone with its process. */
  private async retry(sent: Sent, conversation: Conversation): Promise<boolean> {
    const turnId = sent.replaces;
    if (!turnId || conversation.isLocal(turnId)) return false;
    try {
      await this.server.run("retry", { conversationId: conversation.id, turnId, prompt: sent.prompt.text, model: sent.model, wait: true });
      return true;
    } catch (error) {
      if (this.sent.has(sent) && isRefusal(error) && conversation.hasFailed(turnId)) return false;
      throw error;
    }
  }

  private follow(conversation: Conversation, event: ChatEvent): void {
    if (event.kind === "start") return this.start(conversation, event);
    const turn = this.running.get(event.turnId);
    const joined = event.kind === "steer" ? this.take(conversation, event)?.prompt : undefined;
    if (joined && turn) turn.prompts.push(joined);
    else if (joined) this.drafts.answered(joined);
    this.conversations.add(conversation, { ...event, prompt: joined });
    if (!endsTurn(event)) {
      if (turn && event.kind !== "notice") turn.queued = false;
      return;
    }
    this.running.delete(event.turnId);
    if (this.server.status) this.conversations.stored(conversation).catch(() => undefined);
    const unanswered = event.kind === "error" || (event.kind === "stopped" && turn?.queued);
    for (const prompt of turn?.prompts ?? []) {
      // The box belongs to the conversation that is shown.
      if (unanswered && conversation === this.conversations.current) this.drafts.giveBack(prompt);
      else this.drafts.answered(prompt);
    }
  }

  private start(conversation: Conversation, event: ChatEvent): void {
    const sent = this.take(conversation, event);
    const replaces = event.replaces ?? (sent?.replaces && conversation.hasFailed(sent.replaces) ? [sent.replaces] : undefined);
    const queued = [...conversation.running].some((turnId) => !replaces?.includes(turnId));
    // A prompt that was to steer starts only when its turn has ended, and a stop then drops it as it does a queued one.
    if (sent) this.running.set(event.turnId, { prompts: [sent.prompt], queued: queued || sent.steer === true });
    this.conversations.add(conversation, { ...event, replaces, prompt: sent?.prompt });
    if (sent && !sent.conversation) this.starts.fire(conversation);
  }

  /** Finds the prompt that an event shows, which then no longer waits. */
  private take(conversation: Conversation, { text }: ChatEvent): Sent | undefined {
    const sent = [...this.sent].find((each) => each.prompt.text === text && (each.conversation ?? conversation) === conversation);
    if (sent) this.sent.delete(sent);
    this.waits.fire();
    return sent;
  }
}
