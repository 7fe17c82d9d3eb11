import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { sourceEditor } from "../editor";
import type { Prompt } from "../messages";
import { endsTurn } from "../protocol";
import type { Drafts } from "../rules/drafts";
import type { Server } from "../server";
import { messageOf } from "../text";
import type { TurnEvent } from "../wire";
import type { Conversation } from "./conversation";
import type { Conversations } from "./conversations";

/** A prompt whose turn has not started. One from a code action has no conversation yet. */
interface Sent { prompt: Prompt; conversation?: Conversation }

/** Sends prompts, follows their turns, and gives back those that got no answer. */
export class Turns {
  private readonly sent = new Set<Sent>();
  private readonly running = new Map<string, { prompt: Prompt; queued: boolean }>();
  private readonly starts = new vscode.EventEmitter<Conversation>();
  /** A turn has started that the user asked for outside the chat. */
  readonly onAsked = this.starts.event;

  constructor(private readonly server: Server, private readonly conversations: Conversations, private readonly drafts: Drafts) {
    server.onTurn((event) => event.conversationId && this.follow(conversations.withId(event.conversationId), event));
    server.onEnd(() => {
      for (const conversation of conversations.running()) {
        for (const turnId of [...conversation.running]) this.follow(conversation, { turnId, kind: "error", text: "The server ended before the answer did." });
      }
    });
  }

  /** Resolves when the turn has ended. A failure shows in the conversation. */
  async send(prompt: Prompt): Promise<void> {
    const conversation = this.conversations.current;
    const sent = { prompt, conversation };
    const near = sourceEditor()?.document.uri.toString();
    this.sent.add(sent);
    this.drafts.sending(prompt);
    try {
      const conversationId = await this.conversations.prepare(conversation);
      this.drafts.sentIn(prompt, conversationId);
      const { uri, range } = prompt.attachment ?? {};
      await this.server.run("ask", { prompt: prompt.text, conversationId, near, uri, range, wait: true });
    } catch (error) {
      // A turn that started has told of its own end.
      if (!this.sent.has(sent)) return;
      const turnId = randomUUID();
      this.follow(conversation, { turnId, kind: "start", text: prompt.text });
      this.follow(conversation, { turnId, kind: "error", text: messageOf(error) });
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

  private follow(conversation: Conversation, event: TurnEvent): void {
    if (event.kind === "start") return this.start(conversation, event);
    this.conversations.add(conversation, event);
    const turn = this.running.get(event.turnId);
    if (!endsTurn(event)) {
      if (turn && event.kind !== "notice") turn.queued = false;
      return;
    }
    this.running.delete(event.turnId);
    if (this.server.status) this.conversations.stored(conversation).catch(() => undefined);
    if (!turn) return;
    const unanswered = event.kind === "error" || (event.kind === "stopped" && turn.queued);
    // The box belongs to the conversation that is shown.
    if (unanswered && conversation === this.conversations.current) this.drafts.giveBack(turn.prompt);
    else this.drafts.answered(turn.prompt);
  }

  private start(conversation: Conversation, event: TurnEvent): void {
    const sent = [...this.sent].find((each) => each.prompt.text === event.text && (each.conversation ?? conversation) === conversation);
    if (sent) {
      this.sent.delete(sent);
      this.running.set(event.turnId, { prompt: sent.prompt, queued: conversation.running.size > 0 });
    }
    this.conversations.add(conversation, { ...event, prompt: sent?.prompt });
    if (sent && !sent.conversation) this.starts.fire(conversation);
  }
}
