import type { ChatEvent } from "../messages";
import { endsTurn } from "../protocol";
import { Queue } from "../queue";
import type { StoredTurn } from "../wire";

/** One conversation's events, as they are drawn. */
export class Conversation {
  events: ChatEvent[] = [];
  /** The turns that have not ended. */
  readonly running = new Set<string>();
  /** When the server last wrote it, as far as `events` goes. */
  updated?: string;
  /** The running server is known to have it. */
  confirmed = false;
  /** Orders its prompts and the reading of its history. */
  readonly queue = new Queue();

  /** A new conversation has no id until its first prompt. */
  constructor(public id?: string) {}

  get title(): string {
    return this.events[0]?.text ?? "";
  }

  add(event: ChatEvent): void {
    const { replaces } = event;
    if (replaces) this.events = this.events.filter(({ turnId }) => !replaces.includes(turnId));
    if (event.kind === "start") this.running.add(event.turnId);
    // A command's result takes the place of its output.
    if (event.kind === "toolResult") this.events = this.events.filter(({ kind, callId }) => kind !== "toolOutput" || callId !== event.callId);
    if (endsTurn(event)) this.running.delete(event.turnId);
    const last = this.events.at(-1);
    if (last?.turnId === event.turnId && last.kind === event.kind && ["text", "reasoning"].includes(event.kind)) {
      last.text = (last.text ?? "") + (event.text ?? "");
    } else {
      this.events.push({ ...event });
    }
  }

  isLocal(turnId: string): boolean {
    return this.events.some((event) => event.turnId === turnId && event.local);
  }

  hasFailed(turnId: string): boolean {
    return this.events.some((event) => event.turnId === turnId && event.kind === "error");
  }

  /** If a retry was not stored, the turns that it replaced still count, so the history has to be read again. */
  forgetFailedRetry(): void {
    const start = this.events.filter(({ kind }) => kind === "start").at(-1);
    if (start?.replaces && !this.events.some(({ turnId, kind }) => turnId === start.turnId && kind === "done")) this.updated = undefined;
  }

  restore(turns: StoredTurn[]): void {
    this.events = turns.flatMap(({ turnId, prompt, attached, events, outcome, error, model, usage, files }, index) =>
      [{ kind: "start" as const, text: prompt, attached, local: !turnId }, ...events, { kind: outcome, text: error, model, usage, files }]
        .map((event) => ({ ...event, turnId: turnId ?? `stored-${index}` })));
  }
}
