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
    if (event.kind === "start") this.running.add(event.turnId);
    if (endsTurn(event)) this.running.delete(event.turnId);
    const last = this.events.at(-1);
    if (last?.turnId === event.turnId && last.kind === event.kind && ["text", "reasoning"].includes(event.kind)) {
      last.text = (last.text ?? "") + (event.text ?? "");
    } else {
      this.events.push({ ...event });
    }
  }

  restore(turns: StoredTurn[]): void {
    this.events = turns.flatMap(({ prompt, attached, events, outcome, error, model, usage }, index) =>
      [{ kind: "start" as const, text: prompt, attached }, ...events, { kind: outcome, text: error, model, usage }]
        .map((event) => ({ ...event, turnId: `stored-${index}` })));
  }
}
