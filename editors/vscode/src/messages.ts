// What the extension and its webviews say to each other.

import type { Problem } from "./fixes";
import type { Card, Choice, Form, Plugin, Question, Range, Suggestion, Totals, TurnEvent, Values } from "./wire";

/** From any page, for `View` itself. */
export type FromPage = "loaded" | "focused" | "blurred";

export interface Attachment { label: string; uri: string; range?: Range }
export interface Prompt { text: string; attachment?: Attachment }

/** `prompt` is on the start of a turn that this window asked for. */
export type ChatEvent = TurnEvent & { prompt?: Prompt };

export interface ChatHeader {
  /** Absent while the server is not running. */
  model?: string;
  today?: Totals;
  problem?: Problem;
  /** What the next prompt could attach. */
  context?: Attachment;
}

/** A conversation that is running but not shown. */
export interface Elsewhere { conversationId: string; title: string; waiting: boolean }
/** `inChat` says that a chat turn proposed it, and may propose more. */
export interface ProposalRow { proposalId: string; name: string; setId: string; inChat: boolean; warnings: string[] }

export type ToChat =
  | { type: "reset"; events: ChatEvent[] }
  | { type: "event"; event: ChatEvent }
  | { type: "header"; header: ChatHeader }
  | { type: "approvals"; questions: Question[] }
  | { type: "elsewhere"; conversations: Elsewhere[] }
  | { type: "proposals"; proposals: ProposalRow[] }
  | { type: "suggestions"; word: string; items: Suggestion[] }
  | { type: "drafts"; draft?: string; recalled: string[]; returned: Prompt[] }
  | { type: "newChat" | "focus" };

export type FromChat =
  | { type: "send"; prompt: Prompt }
  | { type: "draft"; text: string }
  | { type: "suggest"; word: string }
  | { type: "approve"; questionId: string; choice: Choice }
  | { type: "proposal"; proposalId: string; do: "review" | "accept" | "reject" }
  | { type: "set"; setId: string; do: "accept" | "acceptRest" | "reject" }
  | { type: "open"; conversationId: string }
  | { type: "stop"; conversationId?: string }
  | { type: "fix"; fix: string; provider?: string }
  | { type: "pickModel" | "getStarted" }
  | CodeRequest;

/** From the buttons of a code block. */
export interface CodeRequest { type: "copy" | "insert"; text: string }

export interface CardPanel { key: string; plugin: string; card: Card }

export interface FormPanel {
  key: string;
  plugin: string;
  form: Form;
  /** What the user has typed so far. */
  values?: Values;
  /** Why the last answer was refused, or why the form is closed. */
  note?: string;
  /** It takes no answer, and stays only for what is typed in it. */
  closed: boolean;
}

export interface BundledPlugin { name: string; description: string }

export interface ToPlugins { plugins?: Plugin[]; bundled: BundledPlugin[]; cards: CardPanel[]; forms: FormPanel[] }

export type FromPlugins =
  | { type: "action"; plugin: string; actionId: string }
  | { type: "submit"; key: string; values?: Values }
  | { type: "typed"; key: string; values: Values }
  | { type: "log" | "enablePlugin" | "managePlugin"; plugin: string }
  | { type: "reloadPlugins" | "installPlugin" }
  | CodeRequest;

/** A notice that the user is asked to agree to. */
export interface Consent { title: string; message: string }
export interface FromConsent { type: "consent"; agreed: boolean }
