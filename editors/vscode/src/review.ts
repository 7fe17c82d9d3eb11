import * as vscode from "vscode";
import type { Proposal } from "./protocol";
import type { Server } from "./server";
import { reporting } from "./text";

const scheme = "reasonix-ls-proposal";

/** Shows proposals in the diff editor. The server applies the accepted ones. */
export class Review implements vscode.TextDocumentContentProvider {
  private readonly pending = new Map<string, Proposal>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;
  /** Keeps VS Code from reusing the text of an earlier process's proposal with the same id. */
  private epoch = Date.now();

  constructor(context: vscode.ExtensionContext, private readonly server: Server) {
    context.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      server.onProposal((proposal) => reporting(() => this.update(proposal))),
      server.onEnd(() => {
        this.epoch++;
        for (const proposal of this.list()) void this.update({ ...proposal, state: "withdrawn" });
      }),
    );
    void this.closeStale();
  }

  list(): Proposal[] {
    return [...this.pending.values()];
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const proposal = this.pending.get(idOf(uri));
    return (uri.authority === "original" ? proposal?.original : proposal?.proposed) ?? "";
  }

  async review(which?: unknown): Promise<void> {
    const { proposalId, name } = this.find(which);
    const query = new URLSearchParams({ id: proposalId, epoch: String(this.epoch) }).toString();
    const side = (authority: string): vscode.Uri => vscode.Uri.from({ scheme, authority, path: name.replace(/^\/*/, "/"), query });
    await vscode.commands.executeCommand("vscode.diff", side("original"), side("proposed"), `${name} (proposed edit)`, { preview: false });
  }

  async accept(which?: unknown): Promise<void> {
    const { proposalId, uri } = this.find(which);
    await this.server.run("accept", { proposalId });
    // The chat may have proposed its next change already.
    if (this.pending.size === 0) await vscode.window.showTextDocument(vscode.Uri.parse(uri), { preview: false });
  }

  async reject(which?: unknown): Promise<void> {
    await this.server.run("reject", { proposalId: this.find(which).proposalId });
  }

  /** Takes an id or a diff's URI. Anything else means the diff in front, or the latest. */
  private find(which: unknown): Proposal {
    const diff = which instanceof vscode.Uri ? which : diffOf(vscode.window.tabGroups.activeTabGroup.activeTab);
    const id = typeof which === "string" ? which : diff && idOf(diff);
    const proposal = id === undefined ? this.list().at(-1) : this.pending.get(id);
    if (!proposal) throw new Error("No such edit awaits review.");
    return proposal;
  }

  private async update(proposal: Proposal): Promise<void> {
    if (proposal.state === "pending") this.pending.set(proposal.proposalId, proposal);
    else this.pending.delete(proposal.proposalId);
    void vscode.commands.executeCommand("setContext", "reasonix-ls.reviewing", this.pending.size > 0);
    this.changes.fire();
    await (proposal.state === "pending" ? this.review(proposal.proposalId) : this.closeStale());
  }

  private async closeStale(): Promise<void> {
    const stale = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => {
      const uri = diffOf(tab);
      return uri && !this.pending.has(idOf(uri));
    });
    await vscode.window.tabGroups.close(stale);
  }
}

function diffOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  return tab?.input instanceof vscode.TabInputTextDiff && tab.input.modified.scheme === scheme ? tab.input.modified : undefined;
}

function idOf(uri: vscode.Uri): string {
  return new URLSearchParams(uri.query).get("id") ?? "";
}
