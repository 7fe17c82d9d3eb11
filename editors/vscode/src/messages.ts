// What the extension and its webviews say to each other.

import type { Problem } from "./fixes";
import type { Card, Choice, FileChange, Form, MCPServer, Plugin, Question, Range, Suggestion, Totals, TurnEvent, Values } from "./wire";

/** From any page, for `View` itself. */
export type FromPage = "loaded" | "focused" | "blurred";

/** A document or a folder, or else `text` of no file's. */
export interface Attachment { label: string; uri?: string; range?: Range; text?: string }
/** `attachment` is from the editor, and `extras` are what the user added. */
export interface Prompt { text: string; attachment?: Attachment; extras?: Attachment[] }

export interface Sending {
  prompt: Prompt;
  /** It joins the running turn instead of queueing. */
  steer?: boolean;
  /** The turn that gives way to it, with all that followed. */
  replaces?: string;
  /** The user is first asked which model answers. */
  pickModel?: boolean;
}

export interface ChatEvent extends TurnEvent {
  /** On a `start` or `steer` that this window asked for. */
  prompt?: Prompt;
  /** On the `start` of a turn whose id is not the server's. */
  local?: boolean;
  /** After an undo, the turn's files that are still changed. */
  notUndone?: string[];
}

export interface ChatHeader {
  /** Absent while the server is not running. */
  model?: string;
  today?: Totals;
  problem?: Problem;
  /** What the next prompt could attach. */
  context?: Attachment;
  /** How many commands run in the background. */
  jobs: number;
}

/** A conversation that is running but not shown. */
export interface Elsewhere { conversationId: string; title: string; waiting: boolean }

export type Verb = "accept" | "reject";
export type SetVerb = Verb | "review" | "acceptRest" | "rejectWithReason";
/** `line` counts from 1, in the proposed text. */
export interface HunkRow { hunkId: string; line: number; preview: string; added: number; removed: number }
export interface ProposalRow extends FileChange { proposalId: string; warnings: string[]; hunks: HunkRow[] }
/** `inChat` says that a chat turn proposed it, and may propose more. */
export interface SetRow { setId: string; inChat: boolean; files: ProposalRow[] }

export type ToChat =
  | { type: "reset"; events: ChatEvent[] }
  | { type: "event"; event: ChatEvent }
  | { type: "header"; header: ChatHeader }
  | { type: "approvals"; questions: Question[] }
  | { type: "elsewhere"; conversations: Elsewhere[] }
  | { type: "sets"; sets: SetRow[] }
  | { type: "steering"; prompts: string[] }
  | { type: "attach"; attachments: Attachment[] }
  | { type: "suggestions"; word: string; items: Suggestion[] }
  | { type: "drafts"; draft?: string; recalled: string[]; returned: Prompt[] }
  | { type: "newChat" | "focus" };

export type FromChat =
  | { type: "send"; sending: Sending }
  | { type: "draft"; text: string }
  | { type: "suggest"; word: string }
  | { type: "approve"; questionId: string; choice: Choice }
  | { type: "proposal"; proposalId: string; hunkId?: string; do: Verb | "review" }
  | { type: "set"; setId: string; do: SetVerb }
  | { type: "changes"; turnId: string; uri?: string }
  | { type: "undo"; turnId: string }
  | { type: "open"; conversationId: string }
  | { type: "stop"; conversationId?: string; turnId?: string }
  | { type: "fix"; fix: string; provider?: string }
  | { type: "attach" | "stopJob" | "pickModel" | "getStarted" }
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

export interface ToPlugins { plugins?: Plugin[]; servers?: MCPServer[]; bundled: BundledPlugin[]; cards: CardPanel[]; forms: FormPanel[] }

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
