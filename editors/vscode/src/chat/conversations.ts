import * as vscode from "vscode";
import type { ChatEvent } from "../messages";
import { isRefusal, type Server } from "../server";
import { Conversation } from "./conversation";

const storageKey = "conversationId";

/** The conversation that is shown and those that run unseen, kept in step with the server's history. */
export class Conversations {
  current: Conversation;
  private readonly known = new Set<Conversation>();
  private readonly resets = new vscode.EventEmitter<void>();
  private readonly events = new vscode.EventEmitter<{ conversation: Conversation; event: ChatEvent }>();
  /** Another conversation is shown, or the same one was reread. */
  readonly onReset = this.resets.event;
  readonly onEvent = this.events.event;

  constructor(private readonly server: Server, private readonly state: vscode.Memento) {
    this.current = new Conversation(state.get(storageKey));
    this.known.add(this.current);
    server.onEnd(() => this.known.forEach((conversation) => (conversation.confirmed = false)));
  }

  running(): Conversation[] {
    return [...this.known].filter(({ running }) => running.size > 0);
  }

  withId(id: string): Conversation {
    const conversation = [...this.known].find((other) => other.id === id) ?? new Conversation(id);
    this.known.add(conversation);
    return conversation;
  }

  /** Only the user changes which conversation is shown. */
  show(conversation: Conversation): void {
    const running = this.running();
    this.known.clear();
    for (const kept of [conversation, ...running]) this.known.add(kept);
    this.current = conversation;
    void this.state.update(storageKey, conversation.id);
    this.resets.fire();
  }

  async resume(id: string): Promise<void> {
    const conversation = this.withId(id);
    await this.refresh(conversation);
    await this.server.run("chat", { conversationId: id });
    this.show(conversation);
  }

  add(conversation: Conversation, event: ChatEvent): void {
    this.known.add(conversation);
    conversation.add(event);
    this.events.fire({ conversation, event });
  }

  /** Takes in the turns that another window has added. */
  refresh(conversation = this.current): Promise<void> {
    return conversation.queue.run(() => this.reread(conversation));
  }

  /** Notes that the history's newest turn is one of this window's. */
  stored(conversation: Conversation): Promise<void> {
    return conversation.queue.run(async () => void (conversation.updated = await this.lastWritten(conversation)));
  }

  /** Resolves to the id under which the server will take the conversation's next prompt. */
  prepare(conversation: Conversation): Promise<string> {
    return conversation.queue.run(async () => {
      if (conversation.id && !conversation.confirmed) await this.confirm(conversation, conversation.id);
      await this.reread(conversation);
      conversation.id ??= (await this.server.run("chat", { new: true })).conversationId;
      conversation.confirmed = true;
      this.known.add(conversation);
      if (conversation === this.current) void this.state.update(storageKey, conversation.id);
      return conversation.id;
    });
  }

  /** A server that was killed in a conversation's first turn never stored it. */
  private async confirm(conversation: Conversation, conversationId: string): Promise<void> {
    try {
      await this.server.run("chat", { conversationId });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      conversation.id = undefined;
      const turnId = conversation.events.at(-1)?.turnId;
      if (turnId) this.add(conversation, { turnId, kind: "notice", text: "The history lacks the turns above, so the model won't see them." });
    }
  }

  private async reread(conversation: Conversation): Promise<void> {
    if (conversation.running.size > 0) return;
    const { events } = conversation;
    const { length } = events;
    const updated = await this.lastWritten(conversation);
    if (!updated || updated === conversation.updated) return;
    const stored = await this.server.run("history", { do: "read", conversationId: conversation.id });
    if (events !== conversation.events || events.length !== length) return; // A turn has started meanwhile.
    conversation.restore(stored?.turns ?? []);
    conversation.updated = updated;
    if (conversation === this.current) this.resets.fire();
  }

  private async lastWritten({ id }: Conversation): Promise<string | undefined> {
    if (!id) return undefined;
    return (await this.server.run("history", { do: "list" }))?.conversations?.find(({ conversationId }) => conversationId === id)?.updated;
  }
}
