// What the extension and its two webviews say to each other.

import type { Card, Form, Plugin, Question, Suggestion, Totals, TurnEvent, Values } from "./protocol";

export interface ChatHeader {
  /** Absent while the server is not running. */
  model?: string;
  today?: Totals;
  problem?: string;
  /** What the next prompt could attach. */
  context?: { label: string; selection: boolean };
}

export type ToChat =
  | { type: "reset"; events: TurnEvent[] }
  | { type: "event"; event: TurnEvent }
  | { type: "header"; header: ChatHeader }
  | { type: "approvals"; questions: Question[] }
  | { type: "proposals"; proposals: { proposalId: string; name: string }[] }
  | { type: "suggestions"; word: string; items: Suggestion[] }
  | { type: "unsent"; text: string }
  | { type: "focus" };

export type FromChat =
  | { type: "send"; text: string; attach: boolean }
  | { type: "suggest"; word: string }
  | { type: "approve"; questionId: string; choice: string }
  | { type: "proposal"; proposalId: string; do: "review" | "accept" | "reject" }
  | { type: "stop" | "pickModel" | "getStarted" }
  | CodeRequest;

/** From the buttons of a code block. */
export interface CodeRequest { type: "copy" | "insert"; text: string }

export type Panel = { key: string; plugin: string } & ({ card: Card } | { form: Form });

export interface ToPlugins { plugins?: Plugin[]; panels: Panel[] }

export type FromPlugins =
  | { type: "action"; plugin: string; actionId: string }
  | { type: "submit"; key: string; values?: Values }
  | { type: "log"; plugin: string }
  | { type: "reload" | "enableSecretGuard" }
  | CodeRequest;
