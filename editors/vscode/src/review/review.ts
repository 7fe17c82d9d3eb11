import * as vscode from "vscode";
import type { Drafts } from "../rules/drafts";
import { offer } from "../rules/keyboard";
import { Presses, settleMs } from "../rules/presses";
import type { Server } from "../server";
import { reporting } from "../text";
import type { Proposal } from "../wire";
import { Diffs } from "./diffs";

type Verb = "accept" | "reject";

/** The proposals that await review. The server applies the accepted ones. */
export class Review {
  private readonly pending = new Map<string, Proposal>();
  private readonly deciding = new Set<string>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;
  private readonly diffs: Diffs;
  /**
   * package.json reads both as context keys. While `diffIsNew`, Accept and Reject are disabled.
   * While `justDecided`, their keys do nothing in any editor, since the diff has gone from under them.
   */
  private readonly presses = new Presses<"diffIsNew" | "justDecided">((name, held) => setContext(name, held));

  constructor(context: vscode.ExtensionContext, private readonly server: Server, drafts: Drafts) {
    this.diffs = new Diffs(context, () => this.list(), () => this.presses.hold("diffIsNew"));
    context.subscriptions.push(
      server.onProposal((proposal) => {
        const pending = proposal.state === "pending";
        const { warnings = [], name } = proposal;
        if (pending && warnings.length > 0 && !this.pending.has(proposal.proposalId)) void offer("Warning", `${name}: ${warnings.join(" ")}`);
        if (pending) this.pending.set(proposal.proposalId, proposal);
        else this.pending.delete(proposal.proposalId);
        drafts.setFragile(`edit ${proposal.proposalId}`, pending ? `the proposed edit to ${name}` : undefined);
        this.changed();
      }),
      server.onEnd(() => {
        drafts.reportLost("The server ended", "edit ");
        this.pending.clear();
        this.changed();
      }),
    );
    this.changed();
  }

  list(): Proposal[] {
    return [...this.pending.values()];
  }

  /** Gives the keyboard to a proposal's diff: by default the one in front, or the first. */
  async focus(proposalId?: string): Promise<void> {
    const proposal = proposalId ? this.pending.get(proposalId) : this.diffs.proposalAt(this.diffs.inFront()) ?? this.list()[0];
    if (!proposal) throw new Error("No edit awaits review.");
    await this.diffs.focus(proposal);
  }

  async decide(verb: Verb, proposalId: string): Promise<void> {
    if (!this.pending.has(proposalId) || this.deciding.has(proposalId)) return;
    this.deciding.add(proposalId);
    try {
      await this.server.run(verb, { proposalId });
    } finally {
      this.deciding.delete(proposalId);
    }
  }

  /** Decides the diff whose title button passed `clicked`, or else the one in front, or the latest proposal. */
  async decideDiff(verb: Verb, clicked: unknown): Promise<void> {
    const diff = clicked instanceof vscode.Uri ? clicked : this.diffs.inFront();
    const proposal = diff ? this.diffs.proposalAt(diff) : this.list().at(-1);
    const early = this.presses.isHeld("diffIsNew");
    this.presses.hold("justDecided", 2 * settleMs);
    if (early || !proposal) return;
    // The diff stays for the second half of a double click, which would hit the next editor's button.
    if (clicked instanceof vscode.Uri) this.diffs.freeze(settleMs);
    await this.decide(verb, proposal.proposalId);
    this.presses.hold("justDecided", 2 * settleMs);
  }

  /** Takes a key of Accept or Reject that was pressed again or held down. */
  ignoreKey(): void {
    this.presses.hold(this.presses.isHeld("diffIsNew") ? "diffIsNew" : "justDecided");
  }

  private changed(): void {
    setContext("reviewing", this.pending.size > 0);
    this.changes.fire();
    void reporting(() => this.diffs.update());
  }
}

function setContext(name: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `reasonix-ls.${name}`, value);
}
