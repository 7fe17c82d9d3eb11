// Code generated from bridge/wire by "go generate ./bridge/wire". DO NOT EDIT.

/** ChangeKind is what happens to a file. */
export type ChangeKind = "changed" | "created" | "moved" | "deleted";

/** FileChange sums up the change to one file. */
export interface FileChange {
  /** of a moved file, the new one */
  uri: string;
  /** the path in its workspace folder */
  name: string;
  change: ChangeKind;
  /** where a moved file was */
  from?: string;
  fromName?: string;
  /** lines */
  added: number;
  removed: number;
  /** unified; in a pending proposal, and in the answer to changes */
  diff?: string;
  /** Before and After are the whole texts, in the answer to changes with texts. */
  before?: string;
  after?: string;
}

/** ChangesArgs names a turn, by default the latest that changed a file. */
export interface ChangesArgs {
  conversationId?: string;
  turnId?: string;
  /** changes also answers each file's text before and after */
  texts?: boolean;
}

/** ChangesResult is the net effect of a turn. */
export interface ChangesResult {
  files: FileChange[];
  /** absent when no turn has changed a file */
  turnId?: string;
}

/** UndoResult is what came of taking a turn's changes back. */
export interface UndoResult {
  restored: string[];
  kept: KeptFile[];
  turnId: string;
  /** the outcome in words, which the server also shows */
  message: string;
}

/** KeptFile is a file that an undo left as it was. */
export interface KeptFile {
  uri: string;
  why: string;
}

/** AskArgs asks a model. Without a prompt and without wait, it opens the chat. */
export interface AskArgs {
  prompt?: string;
  /** attaches the document as it is now */
  uri?: string;
  /** attaches only these lines of it */
  range?: Range;
  /** more, after uri */
  attach?: Attachment[];
  /** picks the workspace folder */
  near?: string;
  /** joins the running turn instead of queueing */
  steer?: boolean;
  /** by default a new conversation */
  conversationId?: string;
  model?: string;
  wait?: boolean;
}

/** Attachment is a document, some lines of it, a folder, or else text under a name. */
export interface Attachment {
  uri?: string;
  range?: Range;
  name?: string;
  text?: string;
}

/** RetryArgs asks a turn again, in place of it and of all that followed. */
export interface RetryArgs {
  /** by default the current one */
  conversationId?: string;
  /** by default the last */
  turnId?: string;
  /** in place of the turn's own */
  prompt?: string;
  model?: string;
  wait?: boolean;
}

/** Asked names a turn. The optional members come with wait. */
export interface Asked {
  /** absent when only the chat was opened */
  turnId?: string;
  conversationId: string;
  text?: string;
  model?: string;
  usage?: Totals;
}

/** ChatArgs opens a conversation, by default the current one. */
export interface ChatArgs {
  conversationId?: string;
  /** leaves that conversation for a new one */
  new?: boolean;
}

/** ChatResult names the conversation that is now the current one. */
export interface ChatResult {
  conversationId: string;
}

/** SendArgs asks what is typed in a chat file, by default the current one. */
export interface SendArgs {
  conversationId?: string;
  steer?: boolean;
}

/** StopArgs stops a turn, by default every one. */
export interface StopArgs {
  turnId?: string;
}

/** SuggestParams asks for ways to complete a word in a prompt. */
export interface SuggestParams {
  /** the word being typed, with its leading / or @ */
  text: string;
  /** picks the workspace folder */
  uri?: string;
}

/** SuggestResult lists the ways to complete a word. */
export interface SuggestResult {
  items: Suggestion[];
}

/** Suggestion is one way to complete a word. */
export interface Suggestion {
  label: string;
  /** replaces the whole word */
  insertText: string;
  detail?: string;
}

/** Trigger is when completion runs. */
export type Trigger = "auto" | "manual" | "off";

/** Completion is the state of completion. */
export interface Completion {
  trigger: Trigger;
  paused?: boolean;
  /** why the last request got no suggestion */
  problem?: string;
  /** of the problem, if it is known */
  cause?: string;
  /** whose call failed */
  provider?: string;
}

/** CompletionArgs chooses a trigger. With none it ends a pause, or else switches between auto and manual. */
export interface CompletionArgs {
  trigger?: Trigger;
}

/** CompleteArgs inserts a suggestion. */
export interface CompleteArgs {
  uri: string;
  position: Position;
}

/** Feature is an entry of capabilities.experimental.reasonixFeatures. */
export type Feature = "files" | "diagnostics" | "symbols";

/** FilesAction is what a client is asked to do with files. */
export type FilesAction = "load" | "save" | "reload";

/** FilesParams asks a client to load, save or reload files without showing them. */
export interface FilesParams {
  do: FilesAction;
  uris: string[];
}

/** FilesResult lists the files for which that was not done. */
export interface FilesResult {
  failed?: FileFailure[];
}

/** FileFailure says why nothing was done with a file. */
export interface FileFailure {
  uri: string;
  why: string;
}

/** DiagnosticsParams asks what the editor's other language servers report. */
export interface DiagnosticsParams {
  /** none means every file */
  uris?: string[];
}

/** DiagnosticsResult is what they report once they are quiet. */
export interface DiagnosticsResult {
  items: DiagnosticItem[];
}

/** DiagnosticItem is a problem in a file. */
export interface DiagnosticItem {
  uri: string;
  range: Range;
  /** LSP's number */
  severity: number;
  message: string;
  source?: string;
  /** a string or a number */
  code?: unknown;
}

/** SymbolsKind is what is asked about a symbol. */
export type SymbolsKind = "definition" | "references" | "hover" | "search";

/** SymbolsParams asks the editor's other language servers about a symbol. A search has a query, and the other kinds a uri and a position. */
export interface SymbolsParams {
  kind: SymbolsKind;
  uri?: string;
  position?: Position;
  query?: string;
}

/** SymbolsResult is what they found. */
export interface SymbolsResult {
  items: SymbolItem[];
}

/** SymbolItem is a place in a file. */
export interface SymbolItem {
  uri: string;
  range: Range;
  /** of a hover, or the name that a search found */
  text?: string;
}

/** HistoryAction is what the history command does. */
export type HistoryAction = "list" | "read" | "resume" | "delete";

/** HistoryArgs works on stored conversations. */
export interface HistoryArgs {
  do?: HistoryAction;
  conversationId?: string;
  /** asks the user before deleting */
  confirm?: boolean;
}

/** HistoryResult has the one member that goes with what was asked. */
export interface HistoryResult {
  /** for list, the last written first */
  conversations?: Conversation[];
  /** for read */
  turns?: StoredTurn[];
  /** for resume */
  conversationId?: string;
}

/** Conversation is an entry in the list of stored conversations. */
export interface Conversation {
  conversationId: string;
  title: string;
  /** a folder's path, or empty */
  root: string;
  updated: string;
}

/** StoredTurn is a turn read back from the history. */
export interface StoredTurn {
  /** absent in an older history */
  turnId?: string;
  prompt: string;
  model: string;
  usage: Totals;
  /** done, stopped or error */
  outcome: EventKind;
  /** why it failed */
  error?: string;
  attached?: string[];
  events: Event[];
  /** what its tools changed, less what was undone */
  files?: FileChange[];
}

/** HookState is how a command hook is doing. */
export type HookState = "ready" | "failed" | "unapproved" | "disabled";

/** Hook is one of a plugin's command hooks. */
export interface Hook {
  event: string;
  match?: string;
  /** or the file whose text it gives */
  command: string;
  state: HookState;
  /** of its latest run */
  error?: string;
  /** the last lines of that run's stderr */
  log?: string[];
}

/** JobsAction is what the jobs command does. */
export type JobsAction = "list" | "stop";

/** JobsArgs works on the background jobs. Without do, the user is asked which to stop. */
export interface JobsArgs {
  do?: JobsAction;
  /** to stop */
  jobId?: string;
}

/** JobsResult lists the jobs that are running, oldest first. */
export interface JobsResult {
  jobs: Job[];
}

/** Job is a command that a model left running in the background. */
export interface Job {
  jobId: string;
  conversationId: string;
  command: string;
  started: string;
}

/** MCPState is how an MCP server is doing. */
export type MCPState = "idle" | "starting" | "running" | "failed" | "disabled" | "unapproved";

/** MCPServer is the state of one MCP server. */
export interface MCPServer {
  name: string;
  state: MCPState;
  /** how many it offers */
  tools: number;
  /** config, reasonix, project, or plugin and its name */
  origin: string;
  error?: string;
  warnings?: string[];
  /** the last lines that it printed */
  log?: string[];
}

/** Model names a model. */
export interface Model {
  ref: string;
}

/** ModelArgs chooses the default model. */
export interface ModelArgs {
  /** without it, the user is asked to pick */
  ref?: string;
}

/** Provider is a model server in the config. */
export interface Provider {
  name: string;
  /** where its requests go */
  address: string;
}

/** SetKeyArgs gives a provider a key, which is held in memory only. */
export interface SetKeyArgs {
  provider: string;
  key: string;
  /** the key is used only while this is the provider's */
  address?: string;
}

/** LastRequestResult is the last request to a model, as it was sent. */
export interface LastRequestResult {
  time: string;
  purpose: string;
  model: string;
  /** a Request of the extension protocol */
  request: unknown;
  /** of the file that shows it */
  uri: string;
}

/** Totals is what some model calls used. */
export interface Totals {
  requests: number;
  promptTokens: number;
  completionTokens: number;
  totalTokens: number;
  cacheHitTokens: number;
  cacheMissTokens: number;
  reasoningTokens: number;
  /** requests whose tokens were worked out from their bytes */
  estimated?: number;
  /** by currency, for models that have a price */
  cost?: Record<string, number>;
  /** the tokens, cache hits and cost in one short line */
  summary: string;
}

/** Usage is what this process has used. */
export interface Usage extends Totals {
  byPurpose: Record<string, Totals>;
  /** of all windows */
  today: Totals;
  /** why today may be too low */
  todayError?: string;
  budget?: Budget;
}

/** Budget is the limits on one day's use. */
export interface Budget {
  daily?: number;
  currency?: string;
  dailyTokens?: number;
}

/** NextEdit is the settings of next-edit prediction that are in force. */
export interface NextEdit {
  /** for asking a model */
  trigger: Trigger;
  /** a repeated change is offered with no model */
  repeat: boolean;
}

/** VersionedDocument is an open document at one version. */
export interface VersionedDocument {
  uri: string;
  version: number;
}

/** InlineEditParams asks for the next edit. */
export interface InlineEditParams {
  textDocument: VersionedDocument;
  position: Position;
  context?: InlineEditContext;
}

/** InlineEditContext says why a next edit is asked for. */
export interface InlineEditContext {
  /** 1 if the user asked, and otherwise 2 */
  triggerKind: number;
}

/** InlineEditResult has one edit, or none. */
export interface InlineEditResult {
  edits: InlineEdit[];
}

/** InlineEdit offers text in place of a range. */
export interface InlineEdit {
  textDocument: VersionedDocument;
  range: Range;
  text: string;
  /** to run once the edit is applied */
  command: InlineEditCommand;
}

/** InlineEditCommand is LSP's Command. */
export interface InlineEditCommand {
  title: string;
  command: string;
  arguments: LastNextEdit[];
}

/** LastNextEdit names the last edit that was offered in a document. */
export interface LastNextEdit {
  uri: string;
}

/** NextEditArgs makes the next edit, in an editor that can't draw it. */
export interface NextEditArgs {
  uri: string;
  position: Position;
  /** at which a code action showed the repeated change */
  version?: number;
}

/** PermissionsAction is what the permissions command does. */
export type PermissionsAction = "list" | "forget";

/** PermissionsArgs works on the rules from Always allow. Without do, the user is asked which to forget. */
export interface PermissionsArgs {
  do?: PermissionsAction;
  /** to forget */
  rule?: string;
}

/** PermissionsResult lists the rules of the workspace's folders, oldest first. */
export interface PermissionsResult {
  rules: Rule[];
  consents?: Consent[];
}

/** Consent is a remembered answer to whether a server or a plugin may run something. */
export interface Consent {
  /** forgets it, when given as rule */
  subject: string;
  /** the folder's path, if it holds only there */
  root?: string;
  allowed: boolean;
}

/** Rule is one that Always allow remembered. */
export interface Rule {
  /** the folder's path */
  root: string;
  rule: string;
}

/** Position is LSP's, in the agreed position encoding. */
export interface Position {
  line: number;
  character: number;
}

/** Range is LSP's, in the agreed position encoding. */
export interface Range {
  start: Position;
  end: Position;
}

/** Question is a form that someone is waiting on. */
export interface Question extends Form {
  questionId: string;
  /** who asks; absent for the server itself */
  plugin?: string;
  /** an offer that should not interrupt */
  optional?: boolean;
  /** a step of a command that the user ran, so it may take the keyboard */
  requested?: boolean;
  /** with approval */
  turnId?: string;
  approval?: Approval;
}

/** Approval is the tool call that a question is about. */
export interface Approval {
  callId: string;
  tool: string;
  /** the exact command or arguments */
  detail: string;
  /** files whose accepted edits the command would not see */
  unsaved: string[];
  /** the options of the question's field, in order */
  choices: Choice[];
}

/** Choice is one answer to an approval. Compare its id, and answer with its label. */
export interface Choice {
  id: ChoiceID;
  label: string;
}

/** ChoiceID is what a choice does. */
export type ChoiceID = "allow" | "alwaysAllow" | "alwaysAllowPrefix" | "deny" | "runAnyway" | "saveAndRun";

/** Answer is the reply to a question. */
export interface Answer {
  cancelled?: boolean;
  values?: Values;
}

/** Values holds a form's answers by field key. */
export type Values = Record<string, unknown>;

/** Withdrawn names a question that no longer needs an answer. */
export interface Withdrawn {
  questionId: string;
}

/** AnswerAction is what the answer command does. */
export type AnswerAction = "pick" | "open" | "submit" | "cancel";

/** AnswerArgs is behind a question's code actions. */
export interface AnswerArgs {
  questionId: string;
  do: AnswerAction;
  choice?: number;
}

/** Form is a set of questions. */
export interface Form {
  title?: string;
  message?: string;
  fields: Field[];
}

/** FieldKind tells how a field is answered: with a boolean, a string, an option's text, or a list of those. */
export type FieldKind = "confirm" | "input" | "select" | "multiselect";

/** Field is one question of a form. */
export interface Field {
  key: string;
  kind: FieldKind;
  label?: string;
  /** the plugin, title, message and label, for a prompt of one line */
  line: string;
  options?: string[];
  default?: unknown;
  required?: boolean;
  /** hide it as it is typed, and keep no copy */
  secret?: boolean;
}

/** QuickFixArgs names the fix of a plugin's diagnostic. A code action carries it. */
export interface QuickFixArgs {
  fixId: string;
}

/** QuickFixResult is empty if the fix was applied at once. */
export interface QuickFixResult {
  /** of a fix that awaits review */
  proposalId?: string;
}

/** EditArgs asks for a selection to be rewritten. */
export interface EditArgs {
  /** without it, the user is asked */
  instruction?: string;
  uri: string;
  /** an empty one inserts, and none selects the whole text */
  range?: Range;
  model?: string;
  /** the model may also change the lines around the range */
  fix?: boolean;
  wait?: boolean;
}

/** EditResult names an edit. */
export interface EditResult {
  turnId: string;
  /** with wait, when one awaits review */
  proposalId?: string;
}

/** AcceptArgs takes a proposal, by default the latest, or a whole set. */
export interface AcceptArgs {
  proposalId?: string;
  /** takes all of that set that is pending */
  setId?: string;
  /** takes the whole set, and the turn's later writes need no review */
  rest?: boolean;
  /** takes only these hunks of the proposal */
  hunkIds?: string[];
  /** the whole file as the user corrected it, in place of proposed */
  text?: string;
}

/** RejectArgs drops a proposal, by default the latest, or a whole set. */
export interface RejectArgs {
  proposalId?: string;
  /** drops all of that set that is pending */
  setId?: string;
  /** drops only these hunks of the proposal */
  hunkIds?: string[];
  /** for the model */
  reason?: string;
  /** asks the user for the reason first, in the background */
  askReason?: boolean;
}

/** ProposalState is where a change stands in its review. */
export type ProposalState = "pending" | "accepted" | "rejected" | "withdrawn";

/** Proposal is a change to one file. The texts and hunks come only while it is pending. */
export interface Proposal extends FileChange {
  proposalId: string;
  setId: string;
  /** how many proposals the set has in all */
  setSize: number;
  turnId?: string;
  state: ProposalState;
  title: string;
  languageId: string;
  /** the file does not exist yet */
  create?: boolean;
  /** to show with a pending change: a doubt about it, or that it can't be undone */
  warnings?: string[];
  original?: string;
  proposed?: string;
  /** set if the file is so large that the two texts are only the part that starts there */
  firstLine?: number;
  /** those still undecided, of a changed file */
  hunks?: Hunk[];
}

/** Hunk is a run of changed lines, which can be taken or dropped by itself. */
export interface Hunk {
  hunkId: string;
  original: Lines;
  proposed: Lines;
}

/** Lines is the lines from start up to end, counted from 0. With none, start is where they would stand. */
export interface Lines {
  start: number;
  end: number;
}

/** ConnectArgs starts the questions that set a model up. */
export interface ConnectArgs {
  /** one of the config's, to be given a new key */
  provider?: string;
  /** the client stores the key itself; needs wait */
  keepsKey?: boolean;
  wait?: boolean;
}

/** ConnectResult is the model that was set up. */
export interface ConnectResult {
  ref: string;
  provider: string;
  address: string;
  /** with keepsKey, if the user typed one */
  key?: string;
}

/** PluginAction is what the plugin command does. */
export type PluginAction = "list" | "install" | "enable" | "disable" | "update" | "remove";

/** PluginArgs lists or changes the installed plugins. The user is asked for what is left out. */
export interface PluginArgs {
  do?: PluginAction;
  name?: string;
  /** to install or update from: a folder's path or a git URL */
  source?: string;
  wait?: boolean;
}

/** PluginResult is the installed plugins after the command. */
export interface PluginResult {
  plugins: InstalledPlugin[];
  /** the user dismissed a question, or did not agree */
  cancelled?: boolean;
}

/** InstalledPlugin is an entry in the list of installed plugins. */
export interface InstalledPlugin {
  name: string;
  enabled: boolean;
  /** installed, linked or reasonix */
  origin: string;
  version?: string;
  description?: string;
  /** where update takes it from */
  source?: string;
  /** why it can't be loaded or started */
  error?: string;
}

/** StatusArgs asks for the state of the server. */
export interface StatusArgs {
  /** also opens a summary as a Markdown file */
  show?: boolean;
  /** collects the garbage, and reports what is left */
  runtime?: boolean;
}

/** Status is the state of the server. */
export interface Status {
  version: string;
  plugins: Plugin[];
  mcp?: MCPServer[];
  providers: Provider[];
  models: Model[];
  /** the default */
  model: string;
  usage: Usage;
  completion: Completion;
  nextEdit: NextEdit;
  /** empty in the notification */
  surfaces: Surface[];
  /** running in the background */
  jobs?: Job[];
  /** the file's path */
  config: string;
  /** with the config */
  problem?: string;
  /** why the default model can't be called */
  unusable?: string;
  /** of unusable */
  cause?: string;
  /** of unusable */
  provider?: string;
  runtime?: Runtime;
}

/** Runtime is what the server's process holds. */
export interface Runtime {
  goroutines: number;
  heapBytes: number;
}

/** PluginState is how a plugin's process is doing. */
export type PluginState = "starting" | "running" | "restarting" | "failed" | "disabled" | "static";

/** Plugin is the state of one plugin. */
export interface Plugin {
  name: string;
  state: PluginState;
  version?: string;
  description?: string;
  required?: boolean;
  protocol?: number;
  pid?: number;
  error?: string;
  warnings?: string[];
  actions?: Button[];
  hooks?: Hook[];
}

/** SurfaceKind tells what a surface's payload is. */
export type SurfaceKind = "status" | "card" | "form" | "removed";

/** Surface takes the place of any with the same plugin and id. */
export interface Surface {
  plugin: string;
  surfaceId: string;
  kind: SurfaceKind;
  payload?: StatusLine | Card | Form;
}

/** StatusLine is a short label. */
export interface StatusLine {
  label: string;
  detail?: string;
  /** info, warn or error */
  severity?: string;
  /** from 0 to 1 */
  progress?: number;
}

/** Card is a panel. */
export interface Card {
  title?: string;
  markdown?: string;
  /** plain, for when there is no markdown */
  text?: string;
  fields?: CardField[];
  /** from 0 to 1 */
  progress?: number;
  actions?: Button[];
}

/** CardField is one row of a card. */
export interface CardField {
  key: string;
  value: string;
}

/** Button runs a plugin's action. */
export interface Button {
  actionId: string;
  label?: string;
}

/** ActionArgs runs a plugin's action. */
export interface ActionArgs {
  plugin: string;
  actionId: string;
  args?: Strings;
  wait?: boolean;
}

/** Strings holds an action's arguments. A value of another type is passed on as its JSON. */
export type Strings = Record<string, string>;

/** ActionResult is a plugin's answer to an action. It comes only with wait. */
export interface ActionResult {
  accepted: boolean;
  message?: string;
}

/** SubmitArgs answers a surface of the kind form. */
export interface SubmitArgs {
  plugin: string;
  surfaceId: string;
  /** without it, the form is dismissed */
  values?: Values;
}

/** PanelArgs shows a card as a Markdown file. */
export interface PanelArgs {
  plugin: string;
  surfaceId: string;
}

/** PanelResult names the file that shows a card. */
export interface PanelResult {
  uri: string;
}

/** EventKind tells what an event is. Ignore a kind that you don't know. */
export type EventKind = "start" | "text" | "reasoning" | "replace" | "tool" | "toolResult" | "toolOutput" | "todos" | "notice" | "steer" | "retry" | "done" | "stopped" | "error";

/** Event is something that the user sees during a turn. */
export interface Event {
  kind: EventKind;
  text?: string;
  callId?: string;
  /** of the tool */
  name?: string;
  /** the model's JSON, which may be malformed */
  arguments?: string;
  /** the call's command, pattern or path, on one line */
  subject?: string;
  /** absent where an older history does not tell */
  isError?: boolean;
  /** of a start, such as "units.js:3-9" */
  attached?: string[];
  /** until a retry */
  waitMillis?: number;
  /** the whole list */
  todos?: Todo[];
  /** with the start of a retry: the turns that give way to it */
  replaces?: string[];
}

/** TodoStatus is how far an item of the to-do list has come. */
export type TodoStatus = "pending" | "in_progress" | "completed";

/** Todo is an item of the model's to-do list. */
export interface Todo {
  /** one line */
  content: string;
  status: TodoStatus;
}

/** TurnEvent is an event of a running chat turn or edit. */
export interface TurnEvent extends Event {
  turnId: string;
  /** absent for an edit */
  conversationId?: string;
  model?: string;
  usage?: Totals;
  /** with done, in a chat */
  context?: Context;
  /** of an error, if it is known */
  cause?: string;
  /** whose call failed */
  provider?: string;
  /** of an edit that awaits review */
  proposalId?: string;
  /** with the last event: what the turn's tools changed */
  files?: FileChange[];
}

/** Context is how full a conversation has made the model's window, in tokens. */
export interface Context {
  used: number;
  /** absent if unknown */
  window?: number;
}

/** NoArgs is the argument of a command that takes none. */
export type NoArgs = Record<string, never>;

/** Each command, without its prefix, with its argument and result. */
export interface Commands {
  ask: [AskArgs, Asked];
  retry: [RetryArgs, Asked];
  chat: [ChatArgs, ChatResult];
  send: [SendArgs, Asked];
  history: [HistoryArgs, HistoryResult | null];
  stop: [StopArgs, null];
  edit: [EditArgs, EditResult];
  accept: [AcceptArgs, null];
  reject: [RejectArgs, null];
  changes: [ChangesArgs, ChangesResult];
  undo: [ChangesArgs, UndoResult];
  action: [ActionArgs, ActionResult | null];
  quickFix: [QuickFixArgs, QuickFixResult];
  submit: [SubmitArgs, null];
  panel: [PanelArgs, PanelResult];
  answer: [AnswerArgs, null];
  permissions: [PermissionsArgs, PermissionsResult];
  jobs: [JobsArgs, JobsResult];
  status: [StatusArgs, Status];
  reload: [NoArgs, null];
  model: [ModelArgs, Model | null];
  setKey: [SetKeyArgs, null];
  connect: [ConnectArgs, ConnectResult | null];
  plugin: [PluginArgs, PluginResult | null];
  completion: [CompletionArgs, Completion];
  complete: [CompleteArgs, null];
  lastRequest: [NoArgs, LastRequestResult];
  nextEdit: [NextEditArgs, null];
  nextEditAccepted: [LastNextEdit, null];
}

/** Each message with its params and, for a request, its result. */
export interface Messages {
  "reasonix/turn": [TurnEvent];
  "reasonix/proposal": [Proposal];
  "reasonix/surface": [Surface];
  "reasonix/status": [Status];
  "reasonix/withdrawn": [Withdrawn];
  "reasonix/question": [Question, Answer];
  "reasonix/files": [FilesParams, FilesResult];
  "reasonix/diagnostics": [DiagnosticsParams, DiagnosticsResult];
  "reasonix/symbols": [SymbolsParams, SymbolsResult];
  "reasonix/suggest": [SuggestParams, SuggestResult];
  "textDocument/copilotInlineEdit": [InlineEditParams, InlineEditResult];
  "reasonix/nextEditRejected": [LastNextEdit];
}
