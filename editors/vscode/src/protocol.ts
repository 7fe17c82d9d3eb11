// The server's additions to LSP, as docs/lsp-extensions.md describes them. The
// webviews share these types, so this file imports nothing.

export interface Position { line: number; character: number }
export interface Range { start: Position; end: Position }
export interface Place { uri: string; range?: Range }
export interface Provider { name: string; address?: string }

export interface Totals {
  requests: number;
  promptTokens: number;
  completionTokens: number;
  totalTokens: number;
  cacheHitTokens: number;
  estimated?: number;
  cost?: Record<string, number>;
}

export interface Event {
  kind: string;
  text?: string;
  callId?: string;
  name?: string;
  arguments?: string;
  isError?: boolean;
}

export interface TurnEvent extends Event {
  turnId: string;
  conversationId?: string;
  model?: string;
  usage?: Totals;
  attached?: string[];
  fix?: string;
}

export interface StoredTurn { prompt: string; model: string; usage: Totals; outcome: string; error?: string; attached?: string[]; events: Event[] }
export interface Conversation { conversationId: string; title: string; root: string; updated: string }
export interface Suggestion { label: string; insertText: string; detail?: string }

export interface Proposal {
  proposalId: string;
  setId?: string;
  change?: string;
  state: "pending" | "accepted" | "rejected" | "withdrawn";
  title: string;
  uri: string;
  name: string;
  original?: string;
  proposed?: string;
}

export interface Field {
  key: string;
  kind: "confirm" | "input" | "select" | "multiselect";
  label?: string;
  options?: string[];
  default?: unknown;
  required?: boolean;
}

export interface Form { title?: string; message?: string; fields: Field[] }
export type Values = Record<string, unknown>;
export interface Answer { cancelled?: boolean; values?: Values }

export interface Question extends Form {
  questionId: string;
  plugin?: string;
  optional?: boolean;
  turnId?: string;
  approval?: { callId: string; tool: string; detail: string; unsaved: string[] };
}

export interface Button { actionId: string; label?: string }
export interface StatusLine { label: string; detail?: string; severity?: string; progress?: number }

export interface Card {
  title?: string;
  markdown?: string;
  text?: string;
  fields?: { key: string; value: string }[];
  progress?: number;
  actions?: Button[];
}

export type Surface = { plugin: string; surfaceId: string } & (
  | { kind: "status"; payload: StatusLine }
  | { kind: "card"; payload: Card }
  | { kind: "form"; payload: Form }
  | { kind: "removed" }
);

export interface Plugin {
  name: string;
  state: string;
  version?: string;
  description?: string;
  required?: boolean;
  error?: string;
  warnings?: string[];
  actions?: Button[];
}

export interface Status {
  plugins: Plugin[];
  models: { ref: string }[];
  model: string;
  usage: Totals & { today: Totals };
  completion: { trigger: "auto" | "manual" | "off"; paused?: boolean; problem?: string; fix?: string };
  providers?: Provider[];
  fix?: string;
  config: string;
  problem?: string;
}

export interface FilesParams { do: "load" | "save" | "reload"; uris: string[] }
export interface FilesResult { failed?: { uri: string; why: string }[] }
export interface DiagnosticsParams { uris?: string[] }
export interface DiagnosticsResult { items: (Required<Place> & { severity: number; message: string; source?: string; code?: string })[] }
export interface SymbolsParams { kind: "definition" | "references" | "hover" | "search"; uri?: string; position?: Position; query?: string }
export interface SymbolItem extends Required<Place> { text?: string }
export interface SymbolsResult { items: SymbolItem[] }

/** The commands that this client runs, each with its argument and result. */
export interface Commands {
  ask: [Partial<Place> & { prompt: string; conversationId: string; near?: string; wait: true }, unknown];
  chat: [{ conversationId?: string; new?: boolean }, { conversationId: string }];
  history: [
    { do: "list" | "read" | "delete"; conversationId?: string },
    { conversations?: Conversation[]; turns?: StoredTurn[] } | null,
  ];
  stop: [{ turnId?: string }, unknown];
  edit: [Place & { instruction: string; wait: true }, { proposalId?: string }];
  accept: [{ proposalId?: string; setId?: string }, unknown];
  reject: [{ proposalId?: string; setId?: string }, unknown];
  action: [{ plugin: string; actionId: string; args?: Record<string, string> }, unknown];
  submit: [{ plugin: string; surfaceId: string; values?: Values }, unknown];
  status: [object, Status];
  reload: [object, unknown];
  model: [object, unknown];
  setKey: [{ provider: string; key: string; address?: string }, unknown];
  completion: [object, unknown];
  lastRequest: [object, unknown];
}

/** Whether an event is the last of its turn. */
export function endsTurn(event: Event): boolean {
  return ["done", "stopped", "error"].includes(event.kind);
}

/** Tells a surface from those of every other plugin and id. */
export function surfaceKey(surface: Surface): string {
  return JSON.stringify([surface.plugin, surface.surfaceId]);
}
