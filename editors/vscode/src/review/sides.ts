// The two documents of each proposal's diff. They are files in memory, so that the
// user can type in the proposed one.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Proposal } from "../wire";

export const proposalScheme = "reasonix-ls-proposal";

export type Side = "original" | "proposed";

interface Entry {
  /** A proposal's id may come again from another server process, and VS Code would reuse the old text. */
  key: string;
  proposal: Proposal;
  pending: boolean;
  texts: Record<Side, string>;
  times: Record<Side, number>;
  /** What the user saved in place of the proposed text. */
  saved?: string;
}

export class Sides implements vscode.FileSystemProvider {
  private entries: Entry[] = [];
  private clock = Date.now();
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;

  /** Takes in a proposal that is new or was sent again. A correction stays as it is. */
  set(proposal: Proposal): void {
    const entry = this.entryOf(proposal) ?? this.add(proposal);
    const sides: Side[] = this.correction(proposal) === undefined ? ["original", "proposed"] : ["original"];
    entry.proposal = proposal;
    if (sides.includes("proposed")) entry.saved = undefined;
    for (const side of sides) {
      entry.texts[side] = proposal[side] ?? "";
      entry.times[side] = ++this.clock;
    }
    this.announce(entry, sides);
  }

  end(proposal: Proposal): void {
    const entry = this.entryOf(proposal);
    if (entry) entry.pending = false;
  }

  /** Has `closeTabs` close those of ended proposals, with no question about saving, and then empties their documents. */
  async dropEnded(closeTabs: () => Promise<void>): Promise<void> {
    const ended = this.entries.filter(({ pending }) => !pending);
    for (const entry of ended) await this.typedIn(entry)?.save();
    await closeTabs();
    this.entries = this.entries.filter((entry) => !ended.includes(entry));
    this.clock++;
    for (const entry of ended) this.announce(entry, ["original", "proposed"]);
  }

  uriOf(proposal: Proposal, side: Side): vscode.Uri {
    return uriOf({ proposal, key: this.entryOf(proposal)?.key ?? "" }, side);
  }

  proposalAt(uri: vscode.Uri | undefined): Proposal | undefined {
    const entry = uri?.scheme === proposalScheme ? this.entryAt(uri) : undefined;
    return entry?.pending ? entry.proposal : undefined;
  }

  /** The proposed text as the user has changed it, if they have. */
  correction(proposal: Proposal): string | undefined {
    const entry = this.entryOf(proposal);
    const text = entry && (this.typedIn(entry)?.getText() ?? entry.saved);
    return entry && text !== undefined && !sameLines(text, entry.texts.proposed) ? text : undefined;
  }

  /** VS Code shows a new text only in a document that is saved. */
  async save(proposal: Proposal): Promise<void> {
    const entry = this.entryOf(proposal);
    if (entry) await this.typedIn(entry)?.save();
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const entry = this.entryAt(uri);
    const writable = entry && sideOf(uri) === "proposed" && entry.proposal.change !== "deleted";
    const mtime = entry?.times[sideOf(uri)] ?? this.clock;
    return { type: vscode.FileType.File, ctime: 0, mtime, size: this.readFile(uri).length, permissions: writable ? undefined : vscode.FilePermission.Readonly };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    const entry = this.entryAt(uri);
    const text = sideOf(uri) === "original" ? entry?.texts.original : entry?.saved ?? entry?.texts.proposed;
    // The mark makes VS Code read UTF-8, whatever files.encoding says.
    return new TextEncoder().encode(`\ufeff${text ?? ""}`);
  }

  writeFile(uri: vscode.Uri, content: Uint8Array): void {
    const entry = this.entryAt(uri) ?? refuse();
    entry.saved = new TextDecoder().decode(content);
    entry.times.proposed = ++this.clock;
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory = (): [] => [];
  createDirectory = refuse;
  delete = refuse;
  rename = refuse;

  private add(proposal: Proposal): Entry {
    const entry = { key: randomUUID(), proposal, pending: true, texts: { original: "", proposed: "" }, times: { original: 0, proposed: 0 } };
    this.entries.push(entry);
    return entry;
  }

  private entryOf({ proposalId }: Proposal): Entry | undefined {
    return this.entries.find(({ pending, proposal }) => pending && proposal.proposalId === proposalId);
  }

  private entryAt({ query }: vscode.Uri): Entry | undefined {
    return this.entries.find(({ key }) => key === query);
  }

  private typedIn({ key }: Entry): vscode.TextDocument | undefined {
    return vscode.workspace.textDocuments.find(({ isDirty, uri }) => isDirty && uri.scheme === proposalScheme && uri.query === key);
  }

  private announce(entry: Entry, sides: Side[]): void {
    this.changes.fire(sides.map((side) => ({ type: vscode.FileChangeType.Changed, uri: uriOf(entry, side) })));
  }
}

export function sideOf({ authority }: vscode.Uri): Side {
  return authority === "original" ? "original" : "proposed";
}

/** VS Code gives a document one kind of line end. */
export function sameLines(one: string, other: string): boolean {
  return one.replace(/\r\n?/g, "\n") === other.replace(/\r\n?/g, "\n");
}

function uriOf({ proposal: { name, fromName }, key }: Pick<Entry, "proposal" | "key">, side: Side): vscode.Uri {
  const path = (side === "original" && fromName) || name;
  return vscode.Uri.from({ scheme: proposalScheme, authority: side, path: path.replace(/^\/*/, "/"), query: key });
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions("This is not a change that awaits review.");
}
