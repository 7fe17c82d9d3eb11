import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import { Queue } from "../queue";
import { focusDiff, showDiff, type Diff } from "../rules/keyboard";
import type { Proposal } from "../wire";
import { setLanguage } from "./languages";

const scheme = "reasonix-ls-proposal";

/** Keeps the diff editors in step with the pending proposals. */
export class Diffs implements vscode.TextDocumentContentProvider {
  /** A proposal's id may come again from another server process, and VS Code would reuse the old text. */
  private readonly keys = new WeakMap<Proposal, string>();
  private readonly shown = new WeakSet<Proposal>();
  /** An editor that is opened while another is still opening cancels it. */
  private readonly queue = new Queue();

  constructor(context: vscode.ExtensionContext, private readonly pending: () => Proposal[], private readonly appearing: () => void) {
    context.subscriptions.push(vscode.workspace.registerTextDocumentContentProvider(scheme, this));
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const proposal = this.proposalAt(uri);
    return (uri.authority === "original" ? proposal?.original : proposal?.proposed) ?? "";
  }

  proposalAt(uri: vscode.Uri | undefined): Proposal | undefined {
    return uri && this.pending().find((proposal) => this.keys.get(proposal) === uri.query);
  }

  /** The diff in the active group, or else one in front in another. It may be decided already. */
  inFront(): vscode.Uri | undefined {
    const { activeTabGroup, all } = vscode.window.tabGroups;
    return [activeTabGroup, ...all].map(({ activeTab }) => diffOf(activeTab)).find(Boolean);
  }

  /** Brings a diff to the front with the keyboard. */
  focus(proposal: Proposal): Promise<void> {
    return this.queue.run(async () => {
      const tabs = diffTabs();
      const tab = tabs.find((each) => this.proposalAt(diffOf(each)) === proposal) ?? tabs[0];
      if (!tab?.isActive || this.proposalAt(diffOf(tab)) !== proposal) this.appearing();
      await focusDiff(await this.prepare(proposal), tab?.group.viewColumn ?? vscode.ViewColumn.Active);
    });
  }

  /** Closes the diffs that are decided, and shows the next one unless the user has one before them. */
  update(): Promise<void> {
    return this.queue.run(async () => {
      const isStale = (tab: vscode.Tab): boolean => diffOf(tab) !== undefined && !this.proposalAt(diffOf(tab));
      const front = diffTabs().filter(({ isActive }) => isActive);
      const next = this.pending().find((proposal) => front.length > 0 || !this.shown.has(proposal));
      if (next && front.every(isStale)) {
        const diff = await this.prepare(next);
        this.appearing();
        await showDiff(diff, isStale);
        this.appearing();
      }
      await vscode.window.tabGroups.close(diffTabs().filter(isStale));
    });
  }

  /** Leaves the tabs as they are for a while. */
  freeze(ms: number): void {
    void this.queue.run(() => pause(ms));
  }

  private async prepare(proposal: Proposal): Promise<Diff> {
    const query = this.keys.get(proposal) ?? randomUUID();
    this.keys.set(proposal, query);
    this.shown.add(proposal);
    const source = vscode.Uri.parse(proposal.uri);
    const side = (authority: string): vscode.Uri => vscode.Uri.from({ scheme, authority, path: source.path.replace(/^\/*/, "/"), query });
    const diff = { original: side("original"), proposed: side("proposed"), title: `${proposal.name} (${describe(proposal)})` };
    await Promise.all([setLanguage(diff.original, source), setLanguage(diff.proposed, source)]);
    return diff;
  }
}

function describe({ change, fromName }: Proposal): string {
  return change === "deleted" ? "proposed deletion" : change === "moved" ? `proposed move from ${fromName}` : "proposed edit";
}

function diffTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(diffOf);
}

function diffOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  return tab?.input instanceof vscode.TabInputTextDiff && tab.input.modified.scheme === scheme ? tab.input.modified : undefined;
}
