// The third rule: nothing that the user typed is lost to a failure, a reload or a
// restart. What can't be kept is named in a message.

import * as vscode from "vscode";
import type { Prompt } from "../messages";
import type { Values } from "../wire";
import { offer } from "./keyboard";

const storageKey = "drafts";
/** Corrections are whole files, so they are not stored again with each key of a prompt. */
const correctionsKey = "corrections";
const maxRecalled = 100;

/** What VS Code stores for the workspace. */
interface Stored {
  /** The text in the prompt box. */
  draft: string;
  /** Earlier prompts, oldest first. */
  sent: { text: string; conversationId?: string }[];
  /** Prompts whose turns have not ended. */
  unanswered: Prompt[];
  /** Prompts on their way back to the box. */
  returned: Prompt[];
  /** The last instruction for an edit, until its proposal is decided. */
  instruction: string;
  /** The reason for rejecting a change, until the server has it. */
  reason: string;
  /** What ends with the server, by a key of its owner's. */
  fragile: Record<string, string>;
}

/** A proposed text as the user has changed it. */
export interface Correction { name: string; text: string }

export class Drafts {
  /** What is typed in each form. It stays in memory, since a form may ask for a secret. */
  readonly forms = new Map<string, Values>();
  private readonly changes = new vscode.EventEmitter<void>();
  /** A prompt was sent, given back or forgotten. */
  readonly onChange = this.changes.event;
  private stored: Stored;
  private closed = false;

  constructor(private readonly state: vscode.Memento) {
    this.stored = { draft: "", sent: [], unanswered: [], returned: [], instruction: "", reason: "", fragile: {}, ...state.get<Partial<Stored>>(storageKey) };
    this.update({ unanswered: [], returned: [...this.stored.returned, ...this.stored.unanswered] });
    this.reportLost("The window was closed or reloaded");
    for (const correction of state.get<Correction[]>(correctionsKey, [])) void this.rescue(correction);
    this.keepCorrections([]);
  }

  /** Stores nothing more, so that the next window finds things as they were before the server was stopped. */
  close(): void {
    this.closed = true;
  }

  get draft(): string {
    return this.stored.draft;
  }

  set draft(draft: string) {
    this.update({ draft });
  }

  get instruction(): string {
    return this.stored.instruction;
  }

  set instruction(instruction: string) {
    this.update({ instruction });
  }

  get reason(): string {
    return this.stored.reason;
  }

  set reason(reason: string) {
    this.update({ reason });
  }

  get recalled(): string[] {
    return this.stored.sent.map(({ text }) => text);
  }

  /** Keeps a prompt until `answered` or `giveBack`. */
  sending(prompt: Prompt): void {
    const sent = [...this.stored.sent.filter(({ text }) => text !== prompt.text), { text: prompt.text }].slice(-maxRecalled);
    this.update({ sent, unanswered: [...this.stored.unanswered, prompt] });
    this.changes.fire();
  }

  /** Notes a prompt's conversation, for `forget`. */
  sentIn(prompt: Prompt, conversationId: string): void {
    this.update({ sent: this.stored.sent.map((each) => (each.text === prompt.text ? { ...each, conversationId } : each)) });
  }

  answered(prompt: Prompt): void {
    this.update({ unanswered: this.stored.unanswered.filter((other) => other !== prompt) });
  }

  giveBack(prompt: Prompt): void {
    this.answered(prompt);
    this.update({ returned: [...this.stored.returned, prompt] });
    this.changes.fire();
  }

  takeReturned(): Prompt[] {
    const { returned } = this.stored;
    this.update({ returned: [] });
    return returned;
  }

  /** Drops the prompts of a conversation that the user has deleted. */
  forget(conversationId: string): void {
    this.update({ sent: this.stored.sent.filter((each) => each.conversationId !== conversationId) });
    this.changes.fire();
  }

  /** Keeps the corrections that await review for the next window. VS Code keeps only text that is not saved. */
  keepCorrections(corrections: Correction[]): void {
    if (this.closed || corrections.length + this.state.get<Correction[]>(correctionsKey, []).length === 0) return;
    void this.state.update(correctionsKey, corrections);
  }

  /** Moves a correction whose review has gone into a new document, which VS Code gives a tab in the background and keeps. */
  async rescue({ name, text }: Correction): Promise<void> {
    const { uri } = await vscode.workspace.openTextDocument({ content: text });
    await offer("Warning", `The review has ended, so your correction of ${name} was not applied. It is kept in ${uri.path}.`);
  }

  /** Names something that would end with the server, or with no name says that it no longer would. */
  setFragile(key: string, name?: string): void {
    const others = Object.entries(this.stored.fragile).filter(([other]) => other !== key);
    this.update({ fragile: Object.fromEntries(name ? [...others, [key, name]] : others) });
  }

  /** Tells the user of the fragile things whose key starts with `prefix`. */
  reportLost(cause: string, prefix = ""): void {
    const lost = Object.entries(this.stored.fragile).filter(([key]) => key.startsWith(prefix));
    if (lost.length === 0 || this.closed) return;
    for (const [key] of lost) this.setFragile(key);
    const names = lost.slice(0, 3).map(([, name]) => name).concat(lost.length > 3 ? [`${lost.length - 3} more`] : []);
    void offer("Warning", `${cause}, which dropped ${new Intl.ListFormat("en").format(names)}.`);
  }

  private update(change: Partial<Stored>): void {
    this.stored = { ...this.stored, ...change };
    if (!this.closed) void this.state.update(storageKey, this.stored);
  }
}
