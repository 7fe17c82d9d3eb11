import { endsTurn, type StoredTurn, type TurnEvent } from "./protocol";

/** The events of the conversations that are on screen or still running. */
export class Transcripts {
  private readonly events = new Map<string, TurnEvent[]>();
  /** The conversation of each turn that has not ended. */
  readonly running = new Map<string, string>();

  of(conversationId: string | undefined): TurnEvent[] {
    return this.events.get(conversationId ?? "") ?? [];
  }

  runningIn(conversationId: string | undefined): string[] {
    return [...this.running].filter(([, id]) => id === conversationId).map(([turnId]) => turnId);
  }

  add(conversationId: string, event: TurnEvent): void {
    if (event.kind === "start") this.running.set(event.turnId, conversationId);
    if (endsTurn(event)) this.running.delete(event.turnId);
    const events = this.of(conversationId);
    const last = events.at(-1);
    if (last?.turnId === event.turnId && last.kind === event.kind && ["text", "reasoning"].includes(event.kind)) {
      last.text = (last.text ?? "") + (event.text ?? "");
    } else {
      events.push({ ...event });
    }
    this.events.set(conversationId, events);
  }

  /** Takes in a stored conversation, unless the live one is here. */
  restore(conversationId: string, turns: StoredTurn[]): void {
    if (this.events.has(conversationId)) return;
    this.events.set(conversationId, turns.flatMap(({ prompt, events, outcome, model, usage }, index) =>
      [{ kind: "start", text: prompt }, ...events, { kind: outcome, model, usage }].map((event) => ({ ...event, turnId: `stored-${index}` }))));
  }

  /** Drops what the server's history can give back. */
  keepOnly(conversationId: string | undefined): void {
    for (const id of this.events.keys()) {
      if (id !== conversationId && this.runningIn(id).length === 0) this.events.delete(id);
    }
  }
}
