import * as vscode from "vscode";
import type { Verb } from "../messages";
import type { Correction, Drafts } from "../rules/drafts";
import { askText, offer } from "../rules/keyboard";
import type { Server } from "../server";
import type { Proposal } from "../wire";
import { showHunkKeys } from "./hunks";
import { proposalScheme, Sides } from "./sides";

/** The proposals that await review, and the user's decisions on them. The server applies the accepted ones. */
export class Review {
  readonly sides = new Sides();
  private readonly pending = new Map<string, Proposal>();
  /** The proposals and sets whose decision the server has not answered. */
  private readonly deciding = new Set<string>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;

  constructor(context: vscode.ExtensionContext, private readonly server: Server, private readonly drafts: Drafts) {
    const keepCorrections = (): void => drafts.keepCorrections(this.list().flatMap((proposal) => this.correctionOf(proposal) ?? []));
    context.subscriptions.push(
      this.onChange(keepCorrections),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => uri.scheme === proposalScheme && keepCorrections()),
      vscode.workspace.registerFileSystemProvider(proposalScheme, this.sides, { isCaseSensitive: true }),
      showHunkKeys(this.sides, this.onChange),
      server.onProposal((proposal) => {
        if (proposal.state === "pending") this.add(proposal);
        else this.end(proposal);
        drafts.setFragile(`edit ${proposal.proposalId}`, proposal.state === "pending" ? `the proposed edit to ${proposal.name}` : undefined);
        this.changes.fire();
      }),
      server.onEnd(() => {
        drafts.reportLost("The server ended", "edit ");
        for (const proposal of this.list()) this.end({ ...proposal, state: "withdrawn" });
        this.changes.fire();
      }),
    );
  }

  list(setId?: string): Proposal[] {
    return [...this.pending.values()].filter((proposal) => setId === undefined || proposal.setId === setId);
  }

  get(proposalId: string): Proposal | undefined {
    return this.pending.get(proposalId);
  }

  /** Decides a file, with the user's correction of it, or one of its hunks. */
  async decide(verb: Verb, proposalId: string, hunkId?: string, rest?: boolean): Promise<void> {
    const proposal = this.get(proposalId);
    if (!proposal) return;
    await this.once(proposalId, async () => {
      if (hunkId) await this.sides.save(proposal);
      const text = this.sides.correction(proposal);
      if (hunkId && text !== undefined) throw new Error(`You have corrected ${proposal.name}, so accept or reject it as a whole.`);
      if (hunkId) await this.server.run(verb, { proposalId, hunkIds: [hunkId] });
      else await this.server.run(verb, verb === "accept" ? { proposalId, text, rest } : { proposalId });
    });
  }

  /** With `rest`, the turn's later changes need no review. */
  acceptSet(setId: string, rest = false): Promise<void> {
    return this.once(setId, async () => {
      const corrected = this.list(setId).filter((proposal) => this.sides.correction(proposal) !== undefined);
      const others = this.list(setId).length - corrected.length;
      for (const { proposalId } of corrected) await this.decide("accept", proposalId, undefined, rest);
      if (others > 0) await this.server.run("accept", { setId, rest });
    });
  }

  rejectSet(setId: string, reason?: string): Promise<void> {
    return this.once(setId, async () => {
      if (this.list(setId).length > 0) await this.server.run("reject", { setId, reason });
    });
  }

  async rejectWithReason(setId: string): Promise<void> {
    const { drafts } = this;
    const reason = await askText({
      title: "Reject",
      prompt: "What should the model do instead?",
      value: drafts.reason,
      wary: true,
      check: (text) => void (drafts.reason = text),
    });
    if (!reason) return;
    if (this.list(setId).length === 0) throw new Error("That change no longer awaits review. Your reason is kept for the next one.");
    await this.rejectSet(setId, reason);
    drafts.reason = "";
  }

  private add(proposal: Proposal): void {
    const { proposalId, warnings = [], name } = proposal;
    if (warnings.length > 0 && !this.pending.has(proposalId)) void offer("Warning", `${name}: ${warnings.join(" ")}`);
    this.pending.set(proposalId, proposal);
    this.sides.set(proposal);
  }

  private end(proposal: Proposal): void {
    const correction = this.correctionOf(proposal);
    if (correction && proposal.state === "withdrawn") void this.drafts.rescue(correction);
    this.pending.delete(proposal.proposalId);
    this.sides.end(proposal);
  }

  private correctionOf(proposal: Proposal): Correction | undefined {
    const text = this.sides.correction(proposal);
    return text === undefined ? undefined : { name: proposal.name, text };
  }

  private async once(id: string, decide: () => Promise<void>): Promise<void> {
    if (this.deciding.has(id)) return;
    this.deciding.add(id);
    try {
      await decide();
    } finally {
      this.deciding.delete(id);
    }
  }
}
