import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import { Queue } from "../queue";
import { focusDiff, focusDiffs, showDiff, type Diff } from "../rules/keyboard";
import type { Proposal } from "../wire";
import { setLanguage } from "./languages";
import { proposalScheme, type Sides } from "./sides";
import { allTabs, isDiffsTab } from "./tabs";

const setTitle = "Proposed changes";

/** Keeps the diff editors in step with the pending proposals: one for a file, and one for a whole set. */
export class Diffs {
  /** The proposed sides that have been shown. */
  private readonly shown = new Set<string>();
  /** The files in the tab for a set. */
  private inSet: vscode.Uri[] = [];
  /** An editor that is opened while another is still opening cancels it. */
  private readonly queue = new Queue();

  constructor(private readonly sides: Sides, private readonly pending: () => Proposal[], private readonly appearing: () => void) {}

  /** The side that has the cursor, or else the diff in front in some group. It may be decided already. */
  inFront(): vscode.Uri | undefined {
    const { activeTabGroup, all } = vscode.window.tabGroups;
    const active = vscode.window.activeTextEditor?.document.uri;
    return active?.scheme === proposalScheme ? active : [activeTabGroup, ...all].map(({ activeTab }) => sideIn(activeTab)).find(Boolean);
  }

  /** The tab for a set, if it is in front in its group. */
  setInFront(): vscode.Tab | undefined {
    return allTabs().find((tab) => tab.isActive && isSetTab(tab));
  }

  /** The pending proposals in the tab for a set. */
  listInSet(): Proposal[] {
    return this.inSet.flatMap((uri) => this.sides.proposalAt(uri) ?? []);
  }

  /** Brings a file's diff to the front with the keyboard. */
  focus(proposal: Proposal): Promise<void> {
    return this.queue.run(async () => {
      const tabs = allTabs().filter(isOurs);
      const own = tabs.find((tab) => this.sides.proposalAt(sideIn(tab))?.proposalId === proposal.proposalId);
      if (!own?.isActive) this.appearing();
      await focusDiff(await this.prepare(proposal), (own ?? tabs[0])?.group.viewColumn ?? vscode.ViewColumn.Active);
    });
  }

  /** Opens the files in one diff with the keyboard, in place of all other diffs. */
  focusSet(proposals: Proposal[]): Promise<void> {
    return this.queue.run(async () => {
      const diffs = await Promise.all(proposals.map((proposal) => this.prepare(proposal)));
      this.appearing();
      await vscode.window.tabGroups.close(allTabs().filter((tab) => isSetTab(tab) || (isOurs(tab) && !tab.isDirty)), true);
      this.inSet = diffs.map(({ proposed }) => proposed);
      await focusDiffs(setTitle, diffs);
      this.appearing();
    });
  }

  /** Closes the diffs that are decided, and shows the next one unless the user has one before them. */
  update(): Promise<void> {
    return this.queue.run(() => this.sides.dropEnded(async () => {
      const front = allTabs().filter((tab) => tab.isActive && isOurs(tab));
      const next = this.pending().find((proposal) => front.length > 0 || !this.shown.has(this.sides.uriOf(proposal, "proposed").query));
      if (next && front.every(this.isStale)) {
        const diff = await this.prepare(next);
        this.appearing();
        await showDiff(diff, this.isStale);
        this.appearing();
      }
      if (this.pending().length === 0) this.shown.clear();
      // An unsaved one holds a correction that VS Code has kept through a reload.
      await vscode.window.tabGroups.close(allTabs().filter((tab) => this.isStale(tab) && !tab.isDirty));
    }));
  }

  /** Leaves the tabs as they are for a while. */
  freeze(ms: number): void {
    void this.queue.run(() => pause(ms));
  }

  private readonly isStale = (tab: vscode.Tab): boolean =>
    (isSetTab(tab) ? this.listInSet().length === 0 : isOurs(tab) && !this.sides.proposalAt(sideIn(tab)));

  private async prepare(proposal: Proposal): Promise<Diff> {
    const [original, proposed] = [this.sides.uriOf(proposal, "original"), this.sides.uriOf(proposal, "proposed")];
    this.shown.add(proposed.query);
    await Promise.all([original, proposed].map((side) => setLanguage(side, vscode.Uri.parse(proposal.uri))));
    return { original, proposed, change: proposal.change, title: `${proposal.name} (${describe(proposal)})` };
  }
}

function describe({ change, fromName, firstLine }: Proposal): string {
  const what = change === "deleted" ? "proposed deletion" : change === "moved" ? `proposed move from ${fromName}` : "proposed edit";
  return firstLine === undefined ? what : `${what}, from line ${firstLine + 1}`;
}

function isSetTab(tab: vscode.Tab): boolean {
  return isDiffsTab(tab, setTitle);
}

function isOurs(tab: vscode.Tab): boolean {
  return isSetTab(tab) || sideIn(tab) !== undefined;
}

/** VS Code gives a side that is typed in, in the diff of a set, a plain tab too. */
function sideIn(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const input = tab?.input;
  const uri = input instanceof vscode.TabInputTextDiff ? input.modified : input instanceof vscode.TabInputText ? input.uri : undefined;
  return uri?.scheme === proposalScheme ? uri : undefined;
}
